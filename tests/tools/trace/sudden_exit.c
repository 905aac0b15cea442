/* Makes as many records as its argument says, and ends as a forked worker does. */
#include <pmucat/trace.h>
#include <stdlib.h>

int main(int argc, char** argv) {
  for (long i = 0; argc == 2 && i < strtol(argv[1], NULL, 10); ++i) PMUCAT_TRACE_VALUE("work", i);
  _Exit(0);
}
