#!/usr/bin/env python3
"""Compare the portable metrics with the vendors' on seeded counts: usage: against_vendors.py PMU_METRIC [LINUX_TREE]"""

import json
import math
import random
import subprocess
import sys
from typing import Any

SKIPPED = 77
NODES = ("frontend_bound", "bad_speculation", "backend_bound", "retiring")
INTEL = ("sandybridge haswell skylakex icelakex sapphirerapids graniterapids alderlake alderlaken meteorlake lunarlake "
         "sierraforest").split()
# Each CPU with its width, and its vendor's prefix for the nodes.
CPUS = ([(cpu, 0, "tma_") for cpu in INTEL] + [("amdzen4", 0, ""), ("amdzen5", 0, "")] +
        [("0x410fd492", 5, ""), ("0x410fd493", 5, ""), ("0x410fd4f0", 8, ""), ("neoverse-v1", 8, ""),
         ("neoverse-n3", 5, ""), ("neoverse-v3", 10, "")])
# The vendors' names for our other metrics, with the factor from their unit to ours.
OTHERS = {"tma_info_system_dram_bw_use": ("memory_bandwidth", 1.0), "umc_mem_bandwidth": ("memory_bandwidth", 1e-3),
          "insn_per_cycle": ("ipc", 1.0), "smt_contention": ("smt_contention", 1.0)}


def name_of(event: str) -> str:
    """Without its core type, and the same for the two names of cycles and of slots."""
    name = event.lower().removeprefix("cpu_core/").removeprefix("cpu_atom/").removesuffix("/")
    is_cycles = name in ("cpu-cycles", "cpu_cycles", "cpu_clk_unhalted.thread", "cpu_clk_unhalted.core")
    return "cycles" if is_cycles else name.removeprefix("topdown.")


def count_of(name: str) -> int:
    """The counts describe one program, in that the parts add up to their whole."""
    parts = {"slots": ["topdown-fe-bound", "topdown-bad-spec", "topdown-be-bound", "topdown-retiring"],
             "stall_slot": ["stall_slot_frontend", "stall_slot_backend"]}
    if name in parts:
        return sum(map(count_of, parts[name]))
    size = 10**10 if name == "cycles" else 10**9 if name.startswith("topdown-") else 10**7
    return random.Random(name).randrange(size, 2 * size) * (3 if name == "op_spec" else 1)


def answers(command: list[str], counts: str = "") -> list[dict[str, Any]]:
    output = subprocess.run(command, input=counts, capture_output=True, text=True, check=False).stdout
    return [line for line in map(json.loads, output.splitlines()) if line["ok"]]


def faults(tool: list[str], prefix: str) -> list[str]:
    pairs = OTHERS | {prefix + node: (node, 1.0) for node in NODES}
    command = [*tool, *pairs, *(f"portable::{ours}" for ours, _ in pairs.values())]
    events = sorted({event for line in answers(command) for event in line["events"]})
    counts = "".join(f"{count_of(name_of(event))};;{event}\n" for event in events) + "2000000000;ns;duration_time\n"
    lines = answers([*command, "--counts", "-"], counts)
    values = {(line["metric"], line["pmu"]): line["value"] for line in lines}
    found = [] if any(name == prefix + "retiring" for name, _ in values) else ["the vendor's nodes are missing"]
    for (name, pmu), theirs in values.items():
        if name in pairs and theirs is not None:
            metric, factor = pairs[name]
            ours = values.get((f"portable::{metric}", pmu), values.get((f"portable::{metric}", "")))
            if ours is None or not math.isclose(ours, theirs * factor, rel_tol=1e-9):
                found.append(f"{name} {pmu}: {theirs * factor}, but ours is {ours}")
    return found


def main(program: str, tree: str = "") -> int:
    if not tree:
        print("needs the vendors' metrics: run ./setup.sh --descriptions")
        return SKIPPED
    found: list[str] = []
    for cpu, width, prefix in CPUS:
        for setting in ["smt_on=1", *(["smt_on=0,core_wide=1", "smt_on=1,core_wide=1"] if cpu == "skylakex" else [])]:
            tool = [program, "--tables", tree, "--cpu", cpu, "--format", "json", "--set", f"slots={width},{setting}"]
            found += [f"{cpu} {setting}: {fault}" for fault in faults(tool, prefix)]
    print(*found, f"{len(CPUS)} CPUs, {len(found)} faults", sep="\n")
    return int(bool(found))


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
