#!/usr/bin/env python3
"""Refreshes data/libpfm from the libpfm of Debian sid, and prints the names that were re-encoded or dropped.

usage: refresh.py [FOLDER]      FOLDER keeps the downloaded packages for the next run
"""

import json
import re
import sys
import tempfile
from collections import defaultdict
from pathlib import Path

sys.dont_write_bytecode = True

from events_file import Record, ranges_of, read_events, write_events, write_records
from probe import HERE, Libpfm, Pmu, make_root
from rows import Family, Row, UncoreFamily
from spellings import Spellings

DATA = HERE.parents[2] / "data"
DEBIAN_ARCHITECTURES = {"x86": "amd64", "arm": "armhf", "arm64": "arm64", "powerpc": "ppc64el", "s390": "s390x"}
MOST_INSTANCES = 64


def start(roots: dict[str, Path], entry: Record) -> Libpfm:
    """libpfm on a machine that has the PMU of this entry of pmus.json."""
    root = roots[entry.get("Build", entry["Arch"])]
    folder = entry.get("Asks") or entry.get("Pmu") or ("cpum_cf" if entry["Arch"] == "s390" else "cpu")
    files = {}
    for name in {folder.replace("#", str(instance)) for instance in range(MOST_INSTANCES)}:
        files[f"sys/bus/event_source/devices/{name}/type"] = "10\n"
        files[f"sys/bus/event_source/devices/{name}/perf_event_mux_interval_ms"] = "4\n"
    if entry["Arch"] == "s390":
        _, machine, _, _, version, authorization = entry.get("Cpu", "IBM,3931,704,A01,3.7,002f").split(",")
        files["proc/sysinfo"] = f"Type: {machine}\n"
        files["proc/service_levels"] = f"CPU-MF: Counter facility: version={version} authorization={authorization}\n"
        return Libpfm(root, files)
    vendor, family, model = entry.get("Cpu", "GenuineIntel-6-55").split("-")
    cpu = f"max,vendor={vendor},family={family},model=0x{model}"
    return Libpfm(root, files, cpu, entry["Libpfm"] if "Force" in entry else "")


def instances_of(libpfm: Libpfm, entry: Record) -> list[Pmu]:
    """Also writes what libpfm says of them into the entry."""
    pattern = re.compile(entry["Libpfm"].replace("#", r"(\d+)"))
    matches = [(pattern.fullmatch(name), pmu) for name, pmu in libpfm.pmus().items()]
    found = {int("".join(match.groups()) or 0): pmu for match, pmu in matches if match}
    pmus = [found[instance] for instance in range(min(found), max(found) + 1)]
    first = pmus[0]
    entry |= {"Instances": ranges_of(sorted(found))[0]} if "#" in entry["Libpfm"] else {}
    entry |= {"Numbers": " ".join(ranges_of([pmu.number for pmu in pmus])), "Type": first.type}
    entry |= {"Counters": str(first.counters), "FixedCounters": str(first.fixed_counters)}
    return pmus


def rows_of(libpfm: Libpfm, entry: Record) -> dict[str, list[Row]]:
    """By the name under which events.json has them: the entry's, or an instance's for events that others lack."""
    first, *others = instances_of(libpfm, entry)
    key = entry["Libpfm"] + ("@" + entry["Model"].split()[0] if "Cpu" in entry else "")
    names = [{event.name for event in libpfm.events(pmu)} for pmu in others]
    rows: dict[str, list[Row]] = defaultdict(list)
    for event in libpfm.events(first):
        family = UncoreFamily(libpfm, event) if first.type == "uncore" else Family(libpfm, event)
        rows[key if all(event.name in some for some in names) else first.name] += family.rows()
    # Of two rows with one name, libpfm takes the first.
    return {key: list({row.name.upper(): row for row in reversed(some)}.values()) for key, some in rows.items()}


def letters_of(pmu: str) -> str:
    """Mostly the same for a PMU's name and the vendor's unit: "uncore_imc_#" and "iMC"."""
    return re.sub(r"^uncore|[^a-z]", "", pmu.lower())


def vendors_names(model: str, pmu: str) -> set[str] | None:
    """What data/linux has for one PMU of a model, or for its cores if `pmu` is empty. None if it lacks the model."""
    events = [event for file in DATA.glob(f"linux/**/{model}/*.json") for event in json.loads(file.read_text())]
    units = {letters_of(pmu)} if pmu else {"", "cpumcf"}
    own = [event for event in events if letters_of(event.get("Unit", "")) in units]
    return {(event.get("EventName") or event.get("ArchStdEvent", "")).upper() for event in own} if events else None


def without_vendors(rows: list[Row], entry: Record) -> list[Row]:
    """Leaves out the families that add no name to any of the entry's models, and are not needed to explain one."""
    if entry["Arch"] == "x86" and entry["Type"] == "core":
        return rows  # They also say where a number in a umask's place goes.
    found = [vendors_names(model, entry.get("Pmu", "")) for model in entry["Model"].split()]
    tables = [names for names in found if names is not None]
    added = [row for row in rows if not tables or any(row.name.upper() not in names for names in tables)]
    needed = {name.partition(".")[0].upper() for row in added for name in (row.name, row.same)}
    return [row for row in rows if row.name.partition(".")[0].upper() in needed]


def with_dropped(pmu: str, rows: list[Row], old_rows: list[Row]) -> list[Row]:
    """A name that libpfm drops keeps working."""
    bits = {row.name.upper(): row.bits for row in rows}
    for old in old_rows:
        if (new := bits.get(old.name.upper())) != old.bits:
            print(f"{pmu}::{old.name} was {old.bits:#x}, and is", "dropped" if new is None else hex(new))
    return rows + [old for old in old_rows if old.name.upper() not in bits]


def refresh_spellings(roots: dict[str, Path], entries: list[Record]) -> None:
    spellings = Spellings()
    # The generic events have `h` on every CPU but Intel's.
    for entry in [*entries, {"Libpfm": "perf", "Arch": "x86", "Cpu": "AuthenticAMD-25-11"}]:
        with start(roots, entry) as libpfm:
            spellings.add(libpfm, instances_of(libpfm, dict(entry))[0], entry["Libpfm"].removesuffix("#"))
    (DATA / "libpfm/spellings.txt").write_text(spellings.text())


def refresh(folder: Path) -> None:
    entries: list[Record] = json.loads((DATA / "libpfm/pmus.json").read_text())
    old = read_events(DATA / "libpfm/events.json")
    roots = {arch: make_root(folder, debian) for arch, debian in DEBIAN_ARCHITECTURES.items()}
    events = {}
    for entry in entries:
        with start(roots, entry) as libpfm:
            found = rows_of(libpfm, entry)
        if not any(found.values()):
            raise RuntimeError(f"libpfm has no events for {entry}")
        for pmu, rows in found.items():
            events[pmu] = without_vendors(with_dropped(pmu, rows, old.get(pmu, [])), entry)
    write_events(DATA / "libpfm/events.json", events)
    write_records(DATA / "libpfm/pmus.json", entries)
    refresh_spellings(roots, entries)


if __name__ == "__main__":
    if len(sys.argv) > 2 or sys.argv[-1].startswith("-"):
        print(__doc__, file=sys.stderr)
        sys.exit(2)
    with tempfile.TemporaryDirectory() as scratch:
        refresh(Path(sys.argv[1] if sys.argv[1:] else scratch).resolve())
