"""Reads and writes data/libpfm/events.json, where PMUs share records and a record may hold several umasks."""

import json
from collections import defaultdict
from dataclasses import replace
from pathlib import Path

from rows import CONFIG1, UMASK_FIELD, WORD, Row, union

Record = dict[str, str]


def write_records(path: Path, records: list[Record]) -> None:
    path.write_text("[\n" + ",\n".join(json.dumps(record, separators=(",", ":")) for record in records) + "\n]\n")


def ranges_of(numbers: list[int]) -> list[str]:
    """[1, 2, 3, 7] gives ["1-3", "7"]."""
    runs: list[list[int]] = []
    for number in numbers:
        if runs and runs[-1][-1] + 1 == number:
            runs[-1][1:] = [number]
        else:
            runs.append([number])
    return ["-".join(map(str, run)) for run in runs]


def field_text(mask: int) -> str:
    """As sysfs writes a field: "config1:0-15,20"."""
    word, bits = ("config1", mask >> 64) if mask & CONFIG1 else ("config", mask)
    return word + ":" + ",".join(ranges_of([bit for bit in range(64) if bits >> bit & 1]))


def field_mask(text: str) -> int:
    word, _, ranges = text.partition(":")
    ends = [[int(bit) for bit in part.split("-")] for part in ranges.split(",") if part]
    return union([(2 << pair[-1]) - (1 << pair[0]) for pair in ends]) << (64 if word == "config1" else 0)


def record_of(rows: list[Row]) -> Record:
    """`rows` differ only in their umask's name and bits."""
    first = rows[0]
    shared = ~union([~row.bits for row in rows])
    record = {"EventName": first.name if len(rows) == 1 else first.name.partition(".")[0], "Config": hex(shared & WORD)}
    record |= {"Config1": hex(shared >> 64)} if shared >> 64 else {}
    record |= {"Field": first.extra_field} if first.extra_field != "config1" else {}
    if len(rows) > 1:
        shift = 64 if first.group & CONFIG1 else 0
        record["Umasks"] = " ".join(f"{row.name.partition('.')[2]}={(row.bits ^ shared) >> shift:#x}" for row in rows)
    record |= {"Same": first.same} if first.same else {}
    record |= {"Group": field_text(first.group)} if first.group != UMASK_FIELD else {}
    return record | ({"Excludes": field_text(first.excludes)} if first.excludes else {})


def rows_in(record: Record) -> list[Row]:
    group = field_mask(record.get("Group", "config:8-15"))
    shift = 64 if group & CONFIG1 else 0
    row = Row(
        record["EventName"],
        int(record["Config"], 0) | int(record.get("Config1", "0"), 0) << 64,
        record.get("Same", ""),
        group,
        field_mask(record.get("Excludes", "")),
        record.get("Field", "config1"),
    )
    umasks = [umask.split("=") for umask in record.get("Umasks", "").split()]
    rows = [replace(row, name=f"{row.name}.{name}", bits=row.bits | int(bits, 0) << shift) for name, bits in umasks]
    return rows or [row]


def read_events(path: Path) -> dict[str, list[Row]]:
    rows: dict[str, list[Row]] = defaultdict(list)
    for record in json.loads(path.read_text()):
        for pmu in record["Libpfm"].split():
            rows[pmu] += rows_in(record)
    return rows


def write_events(path: Path, rows: dict[str, list[Row]]) -> None:
    pmus_of = defaultdict(list)
    for pmu in sorted(rows):
        for row in rows[pmu]:
            pmus_of[row].append(pmu)
    alike = defaultdict(list)
    for row, pmus in pmus_of.items():
        family, dot, _ = row.name.partition(".")
        other_word = row.bits & (WORD if row.group & CONFIG1 else CONFIG1)
        alike[replace(row, name=family + dot, bits=other_word), " ".join(pmus)].append(row)
    records = [record_of(sorted(rows, key=lambda r: r.name)) | {"Libpfm": pmus} for (_, pmus), rows in alike.items()]
    write_records(path, sorted(records, key=lambda record: list(record.values())))
