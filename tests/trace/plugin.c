#include <pmucat/trace.h>

__attribute__((constructor)) static void load(void) { PMUCAT_TRACE("plugin.load"); }
__attribute__((destructor)) static void unload(void) { PMUCAT_TRACE("plugin.unload"); }
__attribute__((visibility("default"))) void work(void) { PMUCAT_TRACE("plugin.work"); }
