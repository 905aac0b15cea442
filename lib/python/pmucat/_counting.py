"""Counting events: in the calling thread, or in processes, threads and CPUs."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import Literal, TypeVar, get_args

from . import _core
from ._errors import Error
from ._inputs import Events, Path, string_or_handles
from ._machine import Machine, native_machine
from ._results import Reading, Times

_Group = TypeVar("_Group", bound="Group")
_Counters = TypeVar("_Counters", bound="Counters")
_Per = Literal["event", "cpu", "socket", "core", "thread"]


def _machine_for(events: object, machine: Machine | None) -> _core.Machine | None:
    """Encodings bring their own machine."""
    if machine is None and isinstance(events, str):
        machine = Machine()
    return None if machine is None else native_machine(machine)


def _numbers(numbers: int | Iterable[int] | None, name: str) -> list[int]:
    if numbers is None:
        return []
    listed = list(numbers) if isinstance(numbers, Iterable) else [numbers]
    if not listed:
        raise Error("invalid_argument", f"{name} is empty; leave it out to count the calling process")
    return listed


def _cpu_list(cpus: str | int | Iterable[int] | None) -> str:
    """The `cpus` of an Encoding may be "", which must not turn into the calling process."""
    if isinstance(cpus, str) and not cpus:
        raise Error("invalid_argument", "cpus is empty; give 'all', or leave it out to count the calling process")
    return cpus if isinstance(cpus, str) else ",".join(map(str, _numbers(cpus, "cpus")))


class Group:
    """Up to 64 counters that are pinned to the PMU and count the thread that opened them, from zero until close().

    A read gives the exact count or raises. Only that thread can read: another gets `wrong_thread`, and a forked child
    `forked`. Any thread may close the group, and leaving a `with` block does.

    events: a string, a list of strings, or encodings. There is a counter for each event, in order.
    machine: what encodes the string; by default, this host.
    """

    names: tuple[str, ...]
    """For each counter, its name= term, or else the event as it was written."""
    units: tuple[str, ...]
    scales: tuple[float, ...]
    """A count times its scale is in its unit."""

    def __init__(self, events: Events, *, machine: Machine | None = None) -> None:
        wanted = string_or_handles(events)
        self._native = _core.open_group(_machine_for(wanted, machine), wanted)
        self._closed = False
        self.names, self.units, self.scales = self._native.describe()

    def read(self, index: int = 0) -> int:
        """The count of one counter."""
        return self._native.read(index)

    def read_all(self) -> list[int]:
        """The count of each counter. They are read one after another."""
        return self._native.read_all()

    def read_since(self, start: Sequence[int]) -> list[int]:
        """read_all(), less the counts of an earlier one."""
        now = self._native.read_all()
        if len(start) != len(now):
            raise Error("invalid_argument", f"the group has {len(now)} counters, but start has {len(start)} counts")
        return [count - earlier for count, earlier in zip(now, start)]

    def times(self, index: int = 0) -> Times:
        """For how long a counter was enabled and running."""
        return self._native.times(index)

    def fast_path(self, index: int = 0) -> Literal[True]:
        """True if the counter is now read with no system call. Otherwise it raises an Error that says why not."""
        self._native.fast_path(index)
        return True

    def close(self) -> None:
        """Give the counters back. Later reads raise `invalid_argument`; closing again does nothing."""
        self._native.close()
        self._closed = True

    def __len__(self) -> int:
        return len(self.names)

    def __enter__(self: _Group) -> _Group:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"<{'closed ' if self._closed else ''}Group of {', '.join(map(repr, self.names))}>"


class Counters:
    """Counters for processes and threads, or a command, or CPUs. With none of those, they count the calling process.

    They are paused until start(). A `with` block starts them, unless they are `delayed`. At its end it gives the
    counters back, and read() then gives what they had counted. counters["cycles"] is the Reading with that name.
    Any thread may use them; a forked child gets `forked`. Events in braces run together. If there are more events than
    counters, the kernel takes them in turns.

    events: a string, a list of strings, or encodings, such as those of a PlannedRun.
    machine: what encodes the string; by default, this host.
    processes: process ids, each with all its threads. 0 is the calling process.
    threads: ids from threading.get_native_id(). 0 is the calling thread.
    command: the id of a child that waits to call exec. It is counted from its exec on.
    cpus: count everything that runs on these CPUs: numbers, a list such as "0-3,8", or "all".
    cgroup: count everything in this cgroup, such as "system.slice/a.service", on `cpus` or else on all.
    delayed: count the command from start() on, not from its exec.
    no_inherit: leave out the threads and processes that are started later.
    skip_unsupported: mark an event that the kernel lacks or forbids, and count the rest.
    """

    def __init__(self, events: Events, *, machine: Machine | None = None,
                 processes: int | Iterable[int] | None = None, threads: int | Iterable[int] | None = None,
                 command: int = 0, cpus: str | int | Iterable[int] | None = None, delayed: bool = False,
                 no_inherit: bool = False, skip_unsupported: bool = False, cgroup: Path = "") -> None:
        wanted = string_or_handles(events)
        target = dict(processes=_numbers(processes, "processes"), threads=_numbers(threads, "threads"), command=command,
                      cpus=_cpu_list(cpus), delayed=delayed, no_inherit=no_inherit, skip_unsupported=skip_unsupported,
                      cgroup=cgroup)
        self._native = _core.open_counters(_machine_for(wanted, machine), wanted, target)
        self._events = wanted
        self._delayed = delayed
        self._final: dict[str, list[Reading]] = {}
        self._closed = False

    def start(self) -> None:
        """Start counting, or go on after a pause. For a command, call it before the exec."""
        self._native.start()

    def pause(self) -> None:
        """Stop counting until the next start(), and keep the counts."""
        self._native.pause()

    def reset(self) -> None:
        """Set the counts and times to zero, whether they are paused or not."""
        self._native.reset()

    def read(self, per: _Per = "event") -> list[Reading]:
        """What was counted since the last reset, also by threads that have ended, in the order of the events."""
        return list(self._final[per]) if per in self._final else self._native.read(per)

    def __getitem__(self, name: str) -> Reading:
        """The Reading of the event with this name= term, or that was written so. That of `{a}:u` is "a:u"."""
        readings = self.read()
        named = [reading for reading in readings if reading.name == name]
        if len(named) == 1:
            return named[0]
        if named:
            raise KeyError(f"{len(named)} events are named {name!r}; give each a name= term of its own, or use read()")
        raise KeyError(f"no event is named {name!r}; there are {', '.join(each.name for each in readings)}")

    def read_and_reset(self, per: _Per = "event") -> list[Reading]:
        """read() and reset() at one instant, so that no event falls between two intervals."""
        return self._native.read_and_reset(per)

    def close(self) -> None:
        """Give the counters back. Later calls raise `invalid_argument`; closing again does nothing."""
        self._native.close()
        self._closed = True

    def __enter__(self: _Counters) -> _Counters:
        if not self._delayed:
            self.start()
        return self

    def __exit__(self, *exception: object) -> None:
        # Closed counters, and those of a forked child, have nothing to keep.
        with suppress(Error):
            self.pause()
            for per in get_args(_Per):
                self._final[per] = self._native.read(per)
        self.close()

    def __repr__(self) -> str:
        events = self._events if isinstance(self._events, str) else _core.canonical(self._events)
        return f"<{'closed ' if self._closed else ''}Counters of {events!r}>"
