#pragma once

#include <pmucat/group.h>
#include <pmucat/group.hpp>

#include <utility>

#include "lib/read/state.hpp"

struct pmucat_group {
  explicit pmucat_group(pmucat::Group opened)
      : reader(pmucat::reading::State::reader_of(opened)), group(std::move(opened)) {}

  const pmucat_detail_reader* reader;  ///< First, where the inline reads look for it
  pmucat::Group group;
};
