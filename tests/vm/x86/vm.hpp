// What a test that runs in x86-vm can ask about its VM.
#pragma once

#include <simpmu.h>

#include <cstdlib>
#include <string>

namespace pmucat::test {

/// The VM's name in the file `models`, such as "alderlake".
inline std::string vm_model() {
  const char* name = std::getenv("X86_VM_MODEL");
  return name != nullptr ? name : "";
}

/// True under the preset x86-vm-all. Otherwise a long test takes a seeded sample, of a few seconds for each model.
inline bool whole_sweep() { return std::getenv("X86_VM_WHOLE_SWEEP") != nullptr; }

}  // namespace pmucat::test
