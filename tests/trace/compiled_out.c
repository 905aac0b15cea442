/* Built with PMUCAT_NO_TRACE, and linked without the library. */
#include <pmucat/pmucat.h>

int main(void) {
  int evaluated = 0;
  const int only_traced = 1;
  PMUCAT_TRACE("a");
  PMUCAT_TRACE_ONE_VALUE("b", only_traced, ++evaluated);
  return evaluated;
}
