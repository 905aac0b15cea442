"""Metrics for a region of code."""

from __future__ import annotations

from collections.abc import Iterable, Mapping

from . import _core
from ._errors import Error
from ._inputs import Literals, Strings, in_order, joined, metric_options
from ._machine import Machine, native_machine
from ._results import Metric, MetricValue, Reading


class MetricPlan:
    """The events to count for some metrics, and the way back from their counts. Any number of threads may use one.

    names: metrics and groups of metrics. An unknown name raises, and so does a plan that can count no metric.
    machine: by default, this host.
    set: values for the formulas' literals, such as {"num_packages": 2}. Others are read from the machine.
    with_parents: add the nodes above each node of the top-down tree.
    user_only: add :u to the events of threads, for a user who may not count the kernel.
    smt, watchdog, counters: as for Machine.fit(). `smt` is the literal smt_on too.
    """

    def __init__(self, names: Strings, *, machine: Machine | None = None, set: Literals = "",
                 with_parents: bool = False, user_only: bool = False, smt: bool | None = None,
                 watchdog: bool | None = None, counters: int = 0) -> None:
        options = metric_options(set, with_parents=with_parents, user_only=user_only, smt=smt, watchdog=watchdog,
                                 counters=counters)
        native = native_machine(Machine() if machine is None else machine)
        self._native = _core.make_metric_plan(native, joined(names, "names"), options)

    @property
    def metrics(self) -> tuple[Metric, ...]:
        """One that cannot be counted has an `error`."""
        return self._native.metrics()

    @property
    def runs(self) -> tuple[str, ...]:
        """An event string for each run of a program. Nothing within a run is multiplexed."""
        return self._native.runs()

    @property
    def events(self) -> str:
        """All runs as one string: for Counters, or for a Group if there is one run."""
        return self._native.events()

    @property
    def event_count(self) -> int:
        """The number of events in that string."""
        return self._native.event_count()

    def evaluate(self, counts: Iterable[int] | Iterable[Reading], *, duration: float | None = None,
                 user: float | None = None, system: float | None = None) -> list[MetricValue]:
        """A value for each metric, from a count for each of `events` in order, or from what Counters read for them.

        Readings of one event, as for each CPU, are summed. Counts that have names, as readings and a row of a table
        do, must have those that a Group or Counters give to `events`.
        duration, user, system: in seconds, for formulas that use duration_time, user_time or system_time.
        """
        if isinstance(counts, (str, bytes, Mapping)) or getattr(counts, "ndim", 1) != 1:
            raise TypeError(f"counts must be a list in the order of the plan's events, not {type(counts).__name__}")
        items = in_order(counts, "counts")
        times = dict(duration=duration, user=user, system=system)
        readings = [item for item in items if isinstance(item, Reading)]
        if readings and len(readings) == len(items):
            if {reading.event_index for reading in readings} != set(range(self.event_count)):
                raise Error("invalid_argument", f"the readings must be those of the plan's events, {self.events}")
            self._check_names((reading.event_index, reading.name) for reading in readings)
            return self._native.evaluate_readings(readings, times)
        if len(items) != self.event_count:
            raise Error("invalid_argument", f"the plan has {self.event_count} events, but got {len(items)} counts")
        if hasattr(counts, "keys"):  # A pandas.Series
            self._check_names(enumerate(counts.keys()))
        return self._native.evaluate(items, times)

    def _check_names(self, names: Iterable[tuple[int | None, object]]) -> None:
        planned = self._native.names()
        for index, name in names:
            if isinstance(name, str) and index is not None and planned[index] not in (name, None):
                raise Error("invalid_argument", f"the plan's event {index} is {planned[index]!r}, but the count in its "
                                                f"place is named {name!r}")

    def __repr__(self) -> str:
        return f"<MetricPlan of {', '.join(dict.fromkeys(metric.name for metric in self.metrics))}: {self.events!r}>"
