"""What listing, decoding, fitting, planning, metrics and counters give."""

from __future__ import annotations

from dataclasses import InitVar, dataclass, field
from enum import Enum
from typing import Literal

from . import _core
from ._encoding import Encoding, HasHandle, Note
from ._errors import Error


class _Listed(HasHandle):
    canonical: str

    @property
    def encoding(self) -> Encoding | None:
        """On the PMU's first instance. None if `canonical` is empty."""
        return self._native().encoding() if self.canonical else None


@dataclass(frozen=True)
class EventInfo(_Listed):
    """One name on one kind of PMU. What the table does not say is empty."""

    handle: InitVar[_core.EncodingHandle | None]
    name: str
    """As Machine.encode_all() takes it."""
    pmu: str
    """Less any instance number."""
    model: str
    """Whose table has it; empty for a generic event or an alias in sysfs."""
    topic: str
    counters: str
    """Those that the table allows, as in "general 0-3"."""
    precise: str
    """Precise sampling is "impossible", "possible" or "required"."""
    description: str
    """Only Machine.search_events() gives it."""
    canonical: str
    """Its encoding in perf's spelling; empty if this machine's kernel cannot express it."""
    stands_for: str
    """What the driver counts for a generic event: the vendor's name, or else its terms."""
    errata: str
    """The numbers of the vendor's errata that concern the event."""


@dataclass(frozen=True)
class PortableInfo(_Listed):
    """One portable event on one core type."""

    handle: InitVar[_core.EncodingHandle | None]
    name: str
    means: str
    pmu: str
    model: str
    event: str
    """The vendor's event; empty if the core has none."""
    close: str
    """How the event's count differs from `means`; empty if it does not."""
    canonical: str


@dataclass(frozen=True)
class ModelInfo:
    """A CPU model or system on a chip that has a table."""

    name: str
    arch: str
    source: str
    version: str
    events: int
    general_counters: int
    """Of its fastest core type, as are `fixed_counters`; 0 if not known."""
    fixed_counters: int
    other_names: tuple[str, ...]
    ids: tuple[str, ...]


@dataclass(frozen=True)
class Decoded(_Listed):
    """One way to write some bits on one PMU."""

    handle: InitVar[_core.EncodingHandle | None]
    raw: str
    """The part of the input that it answers."""
    event_index: int
    """Which event of a list that is."""
    event: str
    """Encodes to `encoding` on that model."""
    match: Literal["exact", "modified", "fields"]
    """A name has just these bits; the nearest name has terms added; or no name is near."""
    name: str
    pmu: str
    model: str
    note: str
    canonical: str
    """Empty for an event of a list that Machine.decode_across() finds on no model."""


class Fits(str, Enum):
    """Whether events can count at once. Each equals its name as a str, and only `yes` is true."""

    yes = "yes"
    no = "no"
    unknown = "unknown"

    def __bool__(self) -> bool:
        return self is Fits.yes

    def __str__(self) -> str:
        return self.name

    def __repr__(self) -> str:
        return f"Fits.{self.name}"


@dataclass(frozen=True)
class Placement:
    """The counter that one event takes."""

    pmu: str
    event: str
    counter: str
    """Such as "general 2", "fixed 0", "general 0-1" for a pair, or "none"."""
    event_index: int | None
    general: int = field(repr=False)
    """Bit N: it takes general counter N."""
    fixed: int = field(repr=False)
    """Bit N: it takes fixed counter N."""


@dataclass(frozen=True)
class PmuFit:
    """The answer for one core type, or for the instances of another PMU."""

    pmu: str
    fits: Fits
    reason: str
    placements: tuple[Placement, ...]
    """One way to fit; empty if there is none."""


@dataclass(frozen=True)
class Fit:
    """Whether events can count at once. It is true only if they are known to."""

    fits: Fits
    reason: str
    pmus: tuple[PmuFit, ...]
    """Empty if no one PMU has all the events."""
    split: tuple[str, ...]
    """After a no, groups such as "{a,b}" that each fit."""
    split_indices: tuple[tuple[int | None, ...], ...]
    """The same as the event_index of each event, with the leader first."""
    smt: bool
    watchdog: bool
    notes: tuple[Note, ...]
    """What was read or assumed."""

    def __bool__(self) -> bool:
        return bool(self.fits)


@dataclass(frozen=True)
class PlannedRun:
    """Groups that all count at once."""

    events: str
    """For `perf stat -e`."""
    as_written: str
    """The same for the machine that planned it, with one event for each index in `groups`."""
    groups: tuple[tuple[int | None, ...], ...]
    """Each as the event_index of its events, with the leader first. None is a leader that the planner added."""
    encodings: tuple[Encoding, ...] = field(repr=False)
    """What to give to Counters."""


@dataclass(frozen=True)
class Unplanned:
    """An event, or the events in a pair of braces, that no run can count."""

    events: tuple[int, ...]
    reason: str


@dataclass(frozen=True)
class Plan:
    """Runs of a program in which nothing is multiplexed. It is true only if they are known to count every event."""

    fits: Fits
    """No if any event is unplanned; the runs then have the rest."""
    reason: str
    runs: tuple[PlannedRun, ...]
    unplanned: tuple[Unplanned, ...]
    run_of_set: tuple[int | None, ...]
    """For each of the sets, the first run that has all of it."""
    smt: bool
    watchdog: bool
    notes: tuple[Note, ...]
    """What was read or assumed."""

    def __bool__(self) -> bool:
        return bool(self.fits)


@dataclass(frozen=True)
class Metric:
    """One metric on one core type."""

    name: str
    pmu: str
    """The core type; empty if the CPU has only one, or the metric counts nothing on a core."""
    unit: str
    scale: float
    """The formula's value times this is in `unit`."""
    formula: str
    threshold: str
    """A formula that is not 0 where the value deserves a look; may be empty."""
    description: str = field(repr=False)
    groups: tuple[str, ...]
    level: int
    """In the top-down tree, from 1; 0 for any other metric."""
    parent: str
    events: tuple[str, ...]
    error: Error | None
    """Why it cannot be had. Its position is in `formula`."""
    notes: tuple[Note, ...]


@dataclass(frozen=True)
class MetricValue:
    """One metric's value for one interval on one part of the machine, or for the whole."""

    metric: str
    pmu: str
    time: float | None
    """When the interval ended, in seconds."""
    place: str
    """Such as "CPU3" or "S0"; empty for the whole."""
    value: float | None
    """In `unit`; None if it is unknown."""
    unit: str
    over_threshold: bool | None
    multiplexed: bool
    """The value rests on a count that was estimated from part of the time."""
    reason: str
    """Why there is no value."""
    notes: tuple[Note, ...]
    impossible: bool
    """It is a share, and far outside 0 to 100%: do not trust it, or `over_threshold`."""
    user_mode: bool
    """It rests on counts that leave out the kernel, though its formula does not ask for that."""
    run: int
    """From 1 if the counts repeat a measurement; otherwise 0."""


@dataclass(frozen=True)
class Reading:
    """What one event counted, summed over its threads, core types and PMU instances."""

    name: str
    value: float | None
    """In `unit`, and scaled to the whole time if the event was multiplexed. None if it was not counted."""
    unit: str
    reason: str
    """Why there is no value. Beside a value, why that may fall short."""
    scaled: bool
    """`value` is an estimate."""
    supported: bool
    """False if it was skipped."""
    count: int
    """As the kernel gave it. Times `scale`, it is in `unit`."""
    scale: float
    enabled: int
    """Nanoseconds, summed over threads or CPUs."""
    running: int
    """The part of `enabled` for which it counted."""
    event_index: int | None
    cpu: int | None
    """With per="cpu"; None for an event that follows threads."""
    socket: int | None
    """The same with per="socket" and per="core"."""
    die: int | None
    core: int | None
    """With per="core", as `die` is."""
    thread: int | None
    """With per="thread": a thread that existed at the start, with those that it has started since."""
    includes_kernel: bool
    """It is a clock with :u, which counts the time in the kernel all the same."""
    cpus: int
    """How many CPUs it sums."""


@dataclass(frozen=True)
class Times:
    """Nanoseconds for which a Group's thread ran. They differ by its time on core types that lack the event."""

    enabled: int
    running: int
