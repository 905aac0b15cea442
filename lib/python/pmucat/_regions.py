"""Events and metrics for named regions of code."""

from __future__ import annotations

from contextlib import AbstractContextManager

from . import _core
from ._inputs import Strings, joined
from ._machine import Machine, native_machine


class Regions:
    """Counts the calling thread in `with regions.measure(name, elements):` blocks, which may repeat and nest.

    text: events and metrics that fit the counters at once. Those that the machine lacks or forbids are marked.
        No two may have one name.
    machine: by default, this host.
    """

    def __init__(self, text: Strings, *, machine: Machine | None = None) -> None:
        self._native = _core.open_regions(native_machine(Machine() if machine is None else machine), joined(text, "text"))

    def measure(self, name: str, elements: int = 1) -> AbstractContextManager[None]:
        """A block that adds to the totals of `name`. `elements` is how many things it works on."""
        return self._native.measure(name, elements)

    def rows(self) -> list[dict[str, object]]:
        """A dict for each name, as pandas.DataFrame takes them.

        The keys are "name", "calls", "elements", "time" in nanoseconds, and each event and metric. Each of the last
        three kinds comes again with " per element". A value that is unknown is None, and "reasons" says why.
        """
        return self._native.rows()

    def empty_region(self) -> dict[str, object]:
        """What the library adds to each call. It is not subtracted, and the interpreter's own work comes on top."""
        return self._native.empty_region()

    def table(self) -> str:
        """The rows for people."""
        return self._native.table()
