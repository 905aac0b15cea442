"""A CPU and its PMUs, and all that can be asked about them without counting."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable
from typing import Literal

from . import _core
from ._encoding import Encoding, Note
from ._inputs import (Events, Literals, Path, Strings, bytes_of_counts, events_text, in_order, joined, metric_options,
                      raw_text, string_or_handles)
from ._results import Decoded, EventInfo, Fit, Metric, MetricValue, ModelInfo, Plan, PortableInfo


class Machine:
    """A CPU and its PMUs. Any number of threads may use one.

    cpu: a model ("skylakex") or a CPU id ("GenuineIntel-6-55-4"). By default, this host's.
    sysfs: a folder that stands for /sys. By default /sys itself, or none if `cpu` is given.
    dialect: whose meaning the letters e, I, H and G have after an event.
    tables: one or more paths of event tables to use in place of the built-in ones. Each is Linux's pmu-events/arch,
        a checkout of Intel's perfmon or of Arm's data, or a JSON file of events or metrics to add.
    """

    def __init__(self, cpu: str | None = None, *, sysfs: Path | None = None,
                 dialect: Literal["automatic", "perf", "libpfm"] = "automatic",
                 tables: Path | Iterable[Path] | None = None) -> None:
        paths = [tables] if isinstance(tables, (str, bytes, os.PathLike)) else tables or []
        self._native = _core.open_machine("" if cpu is None else cpu, "" if sysfs is None else sysfs, dialect, paths)

    @property
    def cpu(self) -> str:
        """The CPU's id, or the name that the machine was opened with."""
        return self._native.cpu()

    @property
    def model(self) -> str:
        """The name of the CPU's model; empty if no table has it."""
        return self._native.model()

    def notes(self) -> list[Note]:
        """What to know about its tables, whichever events are asked for."""
        return self._native.notes()

    def encode(self, events: str) -> Encoding:
        """Encode a string that means one event on one PMU. Any other raises `several_encodings`."""
        return self._native.encode(events)

    def encode_all(self, events: Strings) -> list[Encoding]:
        """Encode any string: lists, groups, and events that several core types or uncore instances have."""
        return self._native.encode_all(events_text(events))

    def list_events(self, pattern: str = "", *, pmu: str = "", topic: str = "", libpfm_names: bool = False,
                    portable: bool = False) -> list[EventInfo]:
        """The events that match. Case is ignored.

        pattern: a part of the name, or words in any order such as "L3 misses"; the best matches come first.
            With *, ? or [ it is a glob for the whole name.
        topic: a part of the topic, or a glob.
        pmu: a name or a glob; uncore_ and instance numbers may be left out.
        libpfm_names, portable: also give the names that only libpfm has, or the portable events.
        """
        return _core.list_events(self._native, dict(pattern=pattern, pmu=pmu, topic=topic, libpfm_names=libpfm_names,
                                                    portable=portable))

    def search_events(self, pattern: str = "", *, pmu: str = "", topic: str = "", libpfm_names: bool = False,
                      portable: bool = False) -> list[EventInfo]:
        """list_events() with descriptions, which are searched too."""
        return _core.search_events(self._native, dict(pattern=pattern, pmu=pmu, topic=topic, libpfm_names=libpfm_names,
                                                      portable=portable))

    def has_descriptions(self) -> bool:
        """Whether its tables describe their events, which depends on how the module was built and on `tables`."""
        return _core.has_descriptions(self._native)

    def list_across(self, name: str) -> list[EventInfo]:
        """What a name, or each name of a glob, means on every model whose table has it, whichever CPU this machine has."""
        return _core.list_across(self._native, name)

    def list_portable(self, model: str = "") -> list[PortableInfo]:
        """For each core type of this machine, or of `model`, every portable event, even those that it lacks."""
        return _core.list_portable(self._native, model)

    def list_models(self) -> list[ModelInfo]:
        """The CPU models and systems on a chip that have tables, whichever CPU this machine has."""
        return _core.list_models(self._native)

    def decode(self, raw: str | int | Iterable[str | int]) -> list[Decoded]:
        """The names of a number, of "r2724", of terms such as "event=0x24,umask=0x27", or of any event string.

        `raw` may also be a perf_event_attr as strace or perf prints it, or a string of up to 1,024 events.
        Each item of a list is decoded by itself.
        Each core type gives its exact names, or else its nearest, or else its fields.
        """
        return self._decoded(_core.decode, raw)

    def decode_across(self, raw: str | int | Iterable[str | int]) -> list[Decoded]:
        """The best matches among all models. Empty if none has a name for it."""
        return self._decoded(_core.decode_across, raw)

    def _decoded(self, decode: Callable[[_core.Machine, str], list[Decoded]], raw: object) -> list[Decoded]:
        """Items are not joined with commas, since "0x1b7,0x10001" is the config and config1 of one event."""
        if isinstance(raw, str) or not isinstance(raw, Iterable):
            return decode(self._native, raw_text(raw))
        answers: list[Decoded] = []
        for text in map(raw_text, in_order(raw, "raw")):
            first = answers[-1].event_index + 1 if answers else 0
            nowhere = Decoded(None, raw=text, event_index=0, event=text, match="fields", name="", pmu="", model="",
                              note="", canonical="")
            for answer in decode(self._native, text) or [nowhere]:
                object.__setattr__(answer, "event_index", first + answer.event_index)
                answers.append(answer)
        return answers

    def fit(self, events: Events, *, smt: bool | None = None, watchdog: bool | None = None, counters: int = 0) -> Fit:
        """Whether the events can count at once, as one pinned group that the first leads. They are not opened.

        smt, watchdog: by default they are read from the machine, or else SMT is taken to be on and the watchdog off.
        counters: the general counters of each PMU; by default, the model's number.
        """
        return _core.fit(self._native, string_or_handles(events), dict(smt=smt, watchdog=watchdog, counters=counters))

    def plan(self, events: Events, *, repeat: Iterable[int] = (), sets: Iterable[Iterable[int]] = (),
             smt: bool | None = None, watchdog: bool | None = None, counters: int = 0) -> Plan:
        """Spread the events over runs of a program, with nothing multiplexed. Events in braces stay in one group.

        repeat: events to count in every run, each by its event_index.
        sets: sets of such events. A set that fits is counted in one run.
        The other options are those of fit().
        """
        return _core.plan(self._native, string_or_handles(events),
                          dict(repeat=repeat, sets=sets, smt=smt, watchdog=watchdog, counters=counters))

    def list_metrics(self, words: Strings = ()) -> list[Metric]:
        """The metrics that have each of the words in their name, groups or description, without their events."""
        return _core.list_metrics(self._native, words.split() if isinstance(words, str) else words)

    def find_metrics(self, names: Strings, *, set: Literals = "", with_parents: bool = False, user_only: bool = False,
                     smt: bool | None = None) -> list[Metric]:
        """The named metrics and groups of metrics, with their events.

        One that cannot be had, or a name that is unknown, comes with an `error`. The options are those of MetricPlan.
        """
        options = metric_options(set, with_parents=with_parents, user_only=user_only, smt=smt, watchdog=None, counters=0)
        return _core.find_metrics(self._native, joined(names, "names"), options)

    def evaluate_metrics(self, names: Strings, counts: str | bytes | os.PathLike[str], *, set: Literals = "",
                         with_parents: bool = False, smt: bool | None = None) -> list[MetricValue]:
        """A value for each metric, interval and CPU, from the CSV or JSON of perf stat or pmu-stat.

        counts: the text itself, or a pathlib.Path to read it from. The options are those of MetricPlan.
        """
        options = metric_options(set, with_parents=with_parents, user_only=False, smt=smt, watchdog=None, counters=0)
        return _core.evaluate_metrics(self._native, joined(names, "names"), bytes_of_counts(counts), options)

    def __repr__(self) -> str:
        return f"<Machine {self.cpu!r}: {f'model {self.model}' if self.model else 'no table'}>"


def native_machine(machine: Machine) -> _core.Machine:
    if not isinstance(machine, Machine):
        raise TypeError(f"machine must be a Machine, not {type(machine).__name__}")
    return machine._native
