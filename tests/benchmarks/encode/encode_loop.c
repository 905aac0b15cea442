/* Usage: encode_loop MODEL one|all EVENT TIMES
 * Encodes one string again and again, with pmucat_encode or pmucat_encode_all, for callgrind to count. */
#include <pmucat/pmucat.h>
#include <stdlib.h>
#include <string.h>

int main(int argc, char** argv) {
  if (argc != 5) return 2;
  pmucat_machine* machine = pmucat_open(argv[1], NULL, NULL);
  const int all = strcmp(argv[2], "all") == 0;
  for (long left = strtol(argv[4], NULL, 10); left > 0; --left) {
    struct perf_event_attr attr;
    pmucat_encodings* encodings = all ? pmucat_encode_all(machine, argv[3], NULL) : NULL;
    if (all ? encodings == NULL : pmucat_encode(machine, argv[3], &attr, sizeof attr, NULL) != 0) return 1;
    if (all) pmucat_encodings_free(encodings);
  }
  pmucat_close(machine);
  return 0;
}
