#include <pmucat/trace.h>

template <typename>
struct Lifetime {
  Lifetime() { PMUCAT_TRACE("plugin.load"); }
  ~Lifetime() { PMUCAT_TRACE("plugin.unload"); }
};
const Lifetime<int> lifetime;

inline void inline_work() { PMUCAT_TRACE("plugin.work"); }
extern "C" __attribute__((visibility("default"))) void work() { inline_work(); }
