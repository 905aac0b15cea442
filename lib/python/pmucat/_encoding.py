"""What an event string means on one PMU, and the way back to words."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import InitVar, dataclass, field, fields
from typing import TypeVar

from . import _core
from ._errors import Error

_Self = TypeVar("_Self")


@dataclass(frozen=True)
class Note:
    """Something to know about an answer that may not be what was meant."""

    code: str
    """Such as "guessed_table". Later releases may add codes."""
    message: str
    index: int
    """From notes(): the first of the encodings that it is about."""

    def __str__(self) -> str:
        return self.message


@dataclass(frozen=True)
class FieldValue:
    """One field of a PMU's layout, with its value in an encoding."""

    name: str
    bits: str
    """As sysfs writes them: "config:0-7,32-35"."""
    word: int = field(repr=False)
    mask: int = field(repr=False)
    value: int


@dataclass(frozen=True)
class Explanation:
    """Which field fills which bits, and where that came from."""

    fields: tuple[FieldValue, ...]
    layout: str
    """The sysfs folder that gave the fields; empty for a built-in layout."""
    model: str
    """With `source` and `version`, the table that gave the event; empty if none did."""
    source: str
    version: str
    stands_for: str
    """What the driver counts for a generic event: the vendor's name, or else its terms."""
    errata: str


class HasHandle:
    """The base of a result that has a native encoding, and so keeps that encoding's machine alive.

    The handle is no field, so tables and comparisons leave it out, and dataclasses.replace() cannot set the two apart.
    """

    _handle: _core.EncodingHandle | None

    def __post_init__(self, handle: _core.EncodingHandle | None) -> None:
        object.__setattr__(self, "_handle", handle)

    def _native(self) -> _core.EncodingHandle:
        if self._handle is None:
            raise Error("invalid_argument", "an unpickled result has only its fields; encode its canonical string")
        return self._handle

    def __getstate__(self) -> dict[str, object]:
        return vars(self) | {"_handle": None}

    def __copy__(self: _Self) -> _Self:
        return self

    def __deepcopy__(self: _Self, memo: object) -> _Self:
        return self


@dataclass(frozen=True, repr=False)
class Encoding(HasHandle):
    """One event on one PMU. Only what was asked for is set: there is no default period and no default exclude_guest.

    The fields from `type` to `exclusive` are perf_event_attr's. Those from `precise_max` to `leader_index` say what the
    string asks of whoever opens the event.
    """

    handle: InitVar[_core.EncodingHandle]
    event: str
    """As it was written; empty in a listing."""
    canonical: str
    """A string in perf's spelling that encodes to the same attr on the same machine."""
    pmu: str
    name: str
    """Of the event or alias that it started from; empty if none."""
    label: str
    """The value of its name= term; empty if none."""
    generic_type: int | None
    """For a generic event on one core type of a hybrid CPU: PERF_TYPE_HARDWARE or PERF_TYPE_HW_CACHE."""
    type: int | None
    """None if the PMU gets its number at boot and no sysfs was read: see bind()."""
    config: tuple[int, int, int, int]
    """config to config3. A breakpoint has its address in the second and its length in the third."""
    config4: int
    sample_period: int
    """In samples a second if `freq` is set."""
    freq: bool
    bp_type: int
    precise_ip: int
    exclude_user: bool
    exclude_kernel: bool
    exclude_hv: bool
    exclude_idle: bool
    exclude_host: bool
    exclude_guest: bool
    pinned: bool
    exclusive: bool
    precise_max: bool
    """:P: use the highest precise_ip that opens."""
    sample_read: bool
    """:S"""
    weak_group: bool
    """:W: open the members alone if the group does not fit."""
    bpf_counter: bool
    """:b"""
    percore: bool
    """Sum SMT siblings."""
    dont_regroup: bool
    """:X: leave it in the group that it was written in."""
    cpu: int | None
    """cpu=, if it names one CPU."""
    cpu_list: str
    """cpu=, if it names several: "1,4-7"."""
    leader_index: int
    """Its group's leader among the string's encodings; its own index if it is alone."""
    levels_named: bool
    """The string named any of user, kernel and hypervisor, even if it excludes none."""
    modes_named: bool
    """The same for host and guest."""
    core: bool
    """The PMU is a CPU core's."""
    cpu_wide: bool
    """The PMU counts for a package or a device, not a thread: open it on each of `cpus`."""
    cpus: str
    """A list such as "0-3,8"; empty if unknown or all."""
    accepts_raw: bool
    """PERF_TYPE_RAW reaches this PMU too, and stands in for an unknown `type`."""
    assumed: bool
    """This kernel shows no core PMU, so the model's built-in layout was used."""
    deprecated: bool
    unit: str
    scale: float
    """A count times this is in `unit`."""
    snapshot: bool
    """It reads a level, such as a temperature: show it as read, not as a difference."""
    per_package: bool
    """Every CPU of a package gives the same count, so take it once."""
    suggested_period: int
    """The table's; 0 if it has none."""
    event_index: int | None
    """Which event of the string it came from; None for one that the planner added."""
    offset: int
    """With `length`, where the event is in the string, in characters."""
    length: int

    def to_attr(self, size: int | None = None) -> bytes:
        """The perf_event_attr, in this host's byte order.

        It has `size` bytes: by default 128, or as many more as config3 or config4 need.
        """
        if size is None:
            size = 144 if self.config4 else 136 if self.config[3] else 128
        return self._native().to_attr(size)

    def bind(self, pmu_type: int) -> Encoding:
        """A copy that is completed with the number in its PMU's sysfs `type` file. One that has a type keeps it."""
        return self._native().bind(pmu_type)

    def explain(self) -> Explanation:
        """Which field fills which bits, and where that came from."""
        return self._native().explain()

    def list_terms(self) -> list[FieldValue]:
        """Every field of its PMU, with the value that it has here. A generic event has none."""
        return self._native().list_terms()

    def notes(self) -> list[Note]:
        """What to know if it is opened alone. pmucat.notes() takes all the encodings of a string."""
        return notes([self])

    def __repr__(self) -> str:
        words = enumerate((*self.config, self.config4))
        configs = [f"config{index or ''}={word:#x}" for index, word in words if word or index == 0]
        flags = [each.name for each in fields(self) if each.name.startswith("exclude_") and getattr(self, each.name)]
        numbers = ", ".join([f"type={self.type}", *configs, *flags])
        return f"<Encoding {self.event or self.canonical!r} on {self.pmu}: {numbers}>"


def handles_of(encodings: Iterable[object] | Encoding) -> list[_core.EncodingHandle]:
    handles = []
    for encoding in [encodings] if isinstance(encodings, Encoding) else encodings:
        if not isinstance(encoding, Encoding):
            raise TypeError(f"expected an Encoding, not {type(encoding).__name__}")
        handles.append(encoding._native())
    return handles


def notes(encodings: Iterable[Encoding] | Encoding) -> list[Note]:
    """What to know about events that encode, but may not count what was meant.

    The encodings are all or some of those of one call, in their order. Each note is given once.
    """
    return _core.notes(handles_of(encodings))


def canonical(encodings: Iterable[Encoding] | Encoding) -> str:
    """One string in perf's spelling, with its groups, for all or some of the encodings of one call."""
    return _core.canonical(handles_of(encodings))


def raw_codes(encodings: Iterable[Encoding] | Encoding) -> str:
    """canonical() with each event as rHEX. Raises `unsupported` if that would count something else."""
    return _core.raw_codes(handles_of(encodings))
