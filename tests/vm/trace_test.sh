#!/bin/bash
# Usage: trace_test.sh VM... TRACE_SPIN
#
# Checks, with the host's babeltrace2, a trace that was made in the VM.
set -euo pipefail
dir=$(mktemp -d)
trap 'rm -rf "$dir"' EXIT

"$@" >"$dir/tar"
tar -x -m -f "$dir/tar" -C "$dir"
babeltrace2 "$dir/trace" >"$dir/text" 2>"$dir/warnings"
cat "$dir/text" "$dir/warnings"
[[ ! -s $dir/warnings ]]

# The least of each length leaves out the intervals with an interrupt or a look at the kernel's clock. Among them must
# be some with no instruction in the kernel: so the counters were read by mrs, not by read(2).
sed -E 's/.* spin: .*INST_RETIRED_u = ([0-9]+), INST_RETIRED_k = ([0-9]+), value = ([0-9]+) }$/\1 \2 \3/' "$dir/text" |
  awk 'NR > 1 && $2 == kernel && (!($3 in least) || $1 - user < least[$3]) { least[$3] = $1 - user }
       { user = $1; kernel = $2 }
       END {
         print "instructions in a record and the loop around it:", least[1000] - 2000
         exit !(NR == 30 && least[1000] > 2000 && least[2000] == least[1000] + 2000 && least[3000] == least[1000] + 4000)
       }'
