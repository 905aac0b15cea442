#!/usr/bin/env python3
"""Compare the portable metrics with the vendors' on seeded counts: usage: against_vendors.py PMU_METRIC [LINUX_TREE]"""

import json
import math
import random
import re
import subprocess
import sys
from typing import Any

SKIPPED = 77
SECONDS = 2
NODES = ("frontend_bound", "bad_speculation", "backend_bound", "retiring")
BEFORE_SKYLAKE = "sandybridge jaketown ivybridge ivytown haswell haswellx broadwell broadwellx".split()
INTEL = BEFORE_SKYLAKE + ("skylakex icelakex sapphirerapids graniterapids alderlake alderlaken meteorlake lunarlake "
                          "sierraforest").split()
# Each CPU with its width, and its vendor's prefix for the nodes.
CPUS = ([(cpu, 0, "tma_") for cpu in INTEL] + [(f"amdzen{n}", 0, "") for n in range(1, 7)] +
        [("0x410fd492", 5, ""), ("0x410fd493", 5, ""), ("0x410fd4f0", 8, ""), ("neoverse-v1", 8, ""),
         ("neoverse-n3", 5, ""), ("neoverse-v3", 10, ""), ("t410", 10, ""), ("ampereone", 4, ""),
         ("ampereonex", 4, ""), ("hip08", 4, "")])
# The vendors' names for our other metrics, with the factor from their unit to ours.
OTHERS = {"tma_info_system_dram_bw_use": ("memory_bandwidth", 1.0), "umc_mem_bandwidth": ("memory_bandwidth", 1e-3),
          "insn_per_cycle": ("ipc", 1.0), "smt_contention": ("smt_contention", 1.0),
          "tma_info_system_gflops": ("flops", 1.0),
          "nps1_die_to_dram": ("memory_bandwidth", 64 / 6.1e-5 / 1e9 / SECONDS)}
# Our nodes of the second level, with Intel's other name and AMD's names for each.
LEVEL_2 = {"fetch_latency": "tma_ifetch_latency frontend_bound_latency frontend_bound_by_latency",
           "fetch_bandwidth": "tma_ifetch_bandwidth frontend_bound_bandwidth frontend_bound_by_bandwidth",
           "branch_mispredicts": "bad_speculation_mispredicts bad_speculation_from_mispredicts",
           "machine_clears": "bad_speculation_pipeline_restarts bad_speculation_from_pipeline_restarts",
           "memory_bound": "backend_bound_memory backend_bound_by_memory",
           "core_bound": "backend_bound_cpu backend_bound_by_cpu",
           "heavy_operations": "retiring_microcode retiring_from_microcode",
           "light_operations": "retiring_fastpath retiring_from_fastpath", "resource_bound": ""}
OTHERS |= {name: (node, 1.0) for node, names in LEVEL_2.items() for name in [f"tma_{node}", *names.split()]}
AMPERE = {"retired_fraction": "retiring", "slots_lost_misspeculation_fraction": "bad_speculation",
          "frontend_latency": "fetch_latency", "frontend_bandwidth": "fetch_bandwidth",
          "branch_mispredict": "branch_mispredicts", "other_miss_pred": "machine_clears",
          "backend_memory": "memory_bound", "backend_core": "core_bound"}
OTHERS |= {name: (node, 1.0) for name, node in AMPERE.items()}
# HiSilicon's are fractions of 1.
HISILICON = {name: (name.removesuffix("_bound") if name.startswith("fetch") else name, 100.0)
             for name in (*NODES, "fetch_latency_bound", "fetch_bandwidth_bound", "branch_mispredicts",
                          "machine_clears", "memory_bound", "core_bound")}
# Arm gives the second level as shares of the first.
ARM_SHARES = {"frontend_mem_bound": ("fetch_latency", "frontend_bound"),
              "backend_mem_bound": ("memory_bound", "backend_bound")}


def name_of(event: str) -> str:
    """Without its core type, and the same for the two names of cycles, of slots and of a raw code."""
    name = event.lower().removeprefix("cpu_core/").removeprefix("cpu_atom/").removesuffix("/")
    name = re.sub(r"^armv8_pmuv3\w*/event=0x", "r", name)
    is_cycles = name in ("cpu-cycles", "cpu_cycles", "cpu_clk_unhalted.thread", "cpu_clk_unhalted.core")
    return "cycles" if is_cycles else name.removeprefix("topdown.")


def count_of(name: str, cpu: str, is_busy: bool = False) -> int:
    """The counts describe one program, in that the parts add up to their whole. A busy one has a high IPC and a slow
    front end, for which Intel's older formulas have other branches."""
    parts = {"slots": ["topdown-fe-bound", "topdown-bad-spec", "topdown-be-bound", "topdown-retiring"],
             "stall_slot": ["stall_slot_frontend", "stall_slot_backend"]}
    if name in parts:
        return sum(count_of(part, cpu) for part in parts[name])
    if cpu == "graniterapids" and name.endswith("_half"):
        return 0  # Intel's formula for this model leaves out half precision
    if is_busy and name in ("inst_retired.any", "idq_uops_not_delivered.cycles_0_uops_deliv.core"):
        return count_of("cycles", cpu) * 2 if name == "inst_retired.any" else count_of("cycles", cpu) // 5
    is_whole = name in ("cycles", "cpu_slot", "exe_stall_cycle")
    size = 10**10 if is_whole else 10**9 if name.startswith("topdown-") else 10**7
    return random.Random(name).randrange(size, 2 * size) * (3 if name == "op_spec" else 1)


def answers(command: list[str], counts: str = "") -> list[dict[str, Any]]:
    output = subprocess.run(command, input=counts, capture_output=True, text=True, check=False).stdout
    return [line for line in map(json.loads, output.splitlines()) if line["ok"]]


def faults(tool: list[str], cpu: str, prefix: str, is_busy: bool) -> list[str]:
    pairs = OTHERS | (HISILICON if cpu == "hip08" else {prefix + node: (node, 1.0) for node in NODES})
    command = [*tool, *pairs, *ARM_SHARES, "fp_ops_per_cycle", *(f"portable::{ours}" for ours, _ in pairs.values())]
    events = sorted({event for line in answers(command) for event in line["events"]})
    counts = "".join(f"{count_of(name_of(event), cpu, is_busy)};;{event}\n" for event in events)
    lines = answers([*command, "--counts", "-"], counts + f"{SECONDS * 10**9};ns;duration_time\n")
    values = {(line["metric"], line["pmu"]): line["value"] for line in lines}
    pairs["fp_ops_per_cycle"] = ("flops", count_of("cycles", cpu) / SECONDS / 1e9)
    for name, (node, parent) in ARM_SHARES.items():
        if (name, "") in values:
            pairs[name] = (node, values[f"portable::{parent}", ""] / 100)
    if cpu == "hip08":  # Ours divide the back end's slots in the proportion of these two, which are shares of cycles
        factor = values["portable::backend_bound", ""] / (values["memory_bound", ""] + values["core_bound", ""])
        pairs |= {node: (node, factor) for node in ("memory_bound", "core_bound")}
    expected = "nps1_die_to_dram" if cpu in ("amdzen1", "amdzen2", "amdzen3") else prefix + "backend_bound"
    found = [] if any(name == expected for name, _ in values) else [f"the vendor's {expected} is missing"]
    for (name, pmu), theirs in values.items():
        if name in pairs and theirs is not None:
            metric, factor = pairs[name]
            ours = values.get((f"portable::{metric}", pmu), values.get((f"portable::{metric}", "")))
            # Where a node is the rest of its parent, ours does not go below 0.
            is_clamped = metric in LEVEL_2 and theirs < 0 and ours == 0
            if ours is None or not (is_clamped or math.isclose(ours, theirs * factor, rel_tol=1e-9)):
                found.append(f"{name} {pmu}: {theirs * factor}, but ours is {ours}")
    return found


def main(program: str, tree: str = "") -> int:
    if not tree:
        print("needs the vendors' metrics: run ./setup.sh --descriptions")
        return SKIPPED
    found: list[str] = []
    for cpu, width, prefix in CPUS:
        others = ["smt_on=0,core_wide=1", "smt_on=1,core_wide=1"] if cpu in ("haswell", "skylakex") else []
        for setting in ["smt_on=1", *others]:
            tool = [program, "--tables", tree, "--cpu", cpu, "--format", "json", "--set", f"slots={width},{setting}"]
            for is_busy in (False, True) if cpu in BEFORE_SKYLAKE else (False,):
                found += [f"{cpu} {setting}: {fault}" for fault in faults(tool, cpu, prefix, is_busy)]
    print(*found, f"{len(CPUS)} CPUs, {len(found)} faults", sep="\n")
    return int(bool(found))


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
