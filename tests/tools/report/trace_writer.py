"""Writes traces of format 1 as docs/maintainers/trace-format.md specifies it, so that a test chooses every number."""

import struct
import uuid
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

STORED = Path(__file__).resolve().parents[2] / "trace/version_1"


@dataclass
class Record:
    """`counts` is None for a failed read. With `index`, it is the one counter of a PMUCAT_TRACE_ONE."""

    name: bytes
    time: int
    counts: Sequence[int] | None = ()
    index: int | None = None


def literal(text: bytes) -> str:
    return '"' + "".join(f"\\{byte:03o}" for byte in text) + '"'


class Process:
    """One process's folder. Its clock starts `start` seconds after 1970, and `order` is as for `struct`."""

    def __init__(self, folder: Path, events: Sequence[bytes] = (), *, host: bytes = b"one", cpu: str = "",
                 start: int = 1_000_000_000, order: str = "<", grows: bool = False) -> None:
        self.order = order
        self.folder = folder
        self.counters = len(events)
        self.ids: dict[tuple[bytes, bool], int] = {}
        self.classes: list[str] = []
        self.files = 0
        entries = {"hostname": host, "procname": b"test"} | {f"event_{i}": event for i, event in enumerate(events)}
        if cpu:
            entries["cpu"] = cpu.encode()
        stored = (STORED / "sample-24841/metadata").read_text()
        if order == ">":
            stored = stored.replace("byte_order = le", "byte_order = be")
        self.head = (
            stored[:stored.index("env {")].replace("4bff4d34-b4a6-40b3-8696-0923f4ee0773", str(uuid.uuid4()))
            + 'env { tracer_name = "pmucat"; format_version = 1; vpid = 7;\n' + ("grows = 1;\n" if grows else "")
            + "".join(f"{key} = {literal(value)};\n" for key, value in entries.items())
            + f"}};\nclock {{ name = boottime; freq = 1000000000; offset_s = {start}; absolute = true; }};\n"
            + stored[stored.index("typealias integer { size = 64; align = 8; signed = false; map"):stored.index("event {")])
        folder.mkdir(parents=True)
        self.write_metadata()

    def write_metadata(self) -> None:
        (self.folder / "metadata").write_text(self.head + "".join(self.classes))

    def first_class(self, name: bytes, one: bool) -> int:
        if (name, one) not in self.ids:
            self.ids[name, one] = 3 + len(self.classes)
            counters = [f"uint64_t _c{i};" for i in range(self.counters)]
            for fields in ["failure_t _read_failed;", *(counters if one else [" ".join(counters)])]:
                self.classes.append(f"event {{ id = {3 + len(self.classes)}; stream_id = 0; name = {literal(name)}; "
                                    f"fields := struct {{ {fields} }}; }};\n")
            self.write_metadata()
        return self.ids[name, one]

    def pack(self, record: Record) -> bytes:
        first = self.first_class(record.name, record.index is not None)
        if record.counts is None:
            return struct.pack(f"{self.order}IQQ", first, record.time, 2)
        return struct.pack(f"{self.order}IQ{len(record.counts)}Q", first + 1 + (record.index or 0),
                           record.time, *record.counts)

    def packet(self, records: Sequence[Record] = (), *, time: int | None = None, discarded: int = 0, stream: int = 1,
               tid: int = 7, thread: bytes = b"main") -> None:
        """Writes a file with one packet. An empty one needs a `time`."""
        data = b"".join(map(self.pack, records))
        begin = records[0].time if time is None else time
        bits = (80 + len(data)) * 8
        header = struct.pack(f"{self.order}IIQQQQQQQ16s", 0xC1FC1FC1, 0, stream, begin,
                             records[-1].time if records else begin, bits, bits, discarded, tid, thread)
        self.files += 1
        (self.folder / f"thread-{self.files}-0").write_bytes(header + data)

    def thread(self, records: Sequence[Record], *, stream: int = 1, tid: int = 7, thread: bytes = b"main") -> None:
        """The empty packet that starts a thread, 1 ns before its records, and then those."""
        self.packet(time=records[0].time - 1, stream=stream, tid=tid, thread=thread)
        self.packet(records, stream=stream, tid=tid, thread=thread)
