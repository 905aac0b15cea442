# Reads babeltrace2's lines. Gives each tracepoint what its thread counted since the record before, and prints the first
# counter over the second: instructions per cycle, for the events instructions,cycles.
{
  split($0, part, /: \{ tid = |, thread_name = .*" \}, \{ /)
  stage = part[1]; sub(/.*\) /, "", stage)
  thread = part[2]
  split(part[3], field, /[ ,]+/)
  if (field[1] == "read_failed") { delete first[thread]; next }
  if (thread in first) {
    above[stage] += field[3] - first[thread]
    below[stage] += field[6] - second[thread]
  }
  first[thread] = field[3]; second[thread] = field[6]
}
END { for (stage in above) if (below[stage]) printf "%-12s %.2f\n", stage, above[stage] / below[stage] }
