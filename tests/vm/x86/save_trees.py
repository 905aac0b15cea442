#!/usr/bin/env python3
"""Refresh the trees in tests/conformance/machines from the drivers in x86-vm: usage: save_trees.py

In each tree that is named for one of the VM's models, the fields, aliases and capabilities of the simulated PMUs become
the driver's own, byte for byte. Type numbers, CPU lists and other PMUs stay as they are.
"""

import json
import re
import subprocess
from pathlib import Path

HERE = Path(__file__).resolve().parent
MACHINES = HERE.parents[1] / "conformance/machines"
FROM_THE_DRIVER = re.compile(r"bus/event_source/devices/(?P<pmu>cpu\w*|amd_(l3|df|umc_\d+))/(format|events|caps)/")
PRINT_FILES = r"""cd /sys && for file in $(find bus/event_source/devices/*/ -mindepth 2 -type f); do
  printf '%s\1' $file; cat $file; printf '\1'
done"""


def files_of(model: str) -> dict[str, str]:
    output = subprocess.check_output([str(HERE / "x86-vm"), model, "/bin/sh", "-c", PRINT_FILES], text=True)
    parts = output.split("\1")
    return dict(zip(parts[::2], parts[1::2]))


def pmu_of(name: str) -> str | None:
    """The simulated PMU whose field, alias or capability the file is, if any."""
    match = FROM_THE_DRIVER.match(name)
    return match["pmu"] if match else None


def refresh(path: Path) -> None:
    machine = json.loads(path.read_text())
    saved, driver = machine["files"], files_of(path.stem)
    in_both = ({pmu_of(name) for name in saved} & {pmu_of(name) for name in driver}) - {None}
    files = {name: text for name, text in saved.items() if pmu_of(name) not in in_both}
    files |= {name: text for name, text in driver.items() if pmu_of(name) in in_both}
    machine["files"] = dict(sorted(files.items()))
    path.write_text(json.dumps(machine, indent=1) + "\n")


if __name__ == "__main__":
    for model in re.findall(r"^model (\S+)", (HERE / "models").read_text(), re.MULTILINE):
        if (MACHINES / f"{model}.json").exists():
            refresh(MACHINES / f"{model}.json")
