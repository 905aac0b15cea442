"""Turn the name of a performance event into the perf_event_attr that counts it, for any CPU, and read the counters.

>>> import pmucat
>>> hex(pmucat.Machine("skylakex").encode("l2_rqsts.miss").config[0])
'0x3f24'

Start from a Machine to encode, list, decode, fit and plan events, and to find and evaluate metrics. A Group counts the
calling thread, Regions named parts of it, and Counters processes or CPUs.
A refusal raises Error. Results are frozen dataclasses, so
pandas.DataFrame takes a list of them.
"""

from . import _core
from ._counting import Counters, Group
from ._encoding import Encoding, Explanation, FieldValue, Note, canonical, notes, raw_codes
from ._errors import Error, TablesWarning
from ._machine import Machine
from ._metric_plan import MetricPlan
from ._regions import Regions
from ._results import (Decoded, EventInfo, Fit, Fits, Metric, MetricValue, ModelInfo, Placement, Plan, PlannedRun,
                       PmuFit, PortableInfo, Reading, Times, Unplanned)

__version__: str = _core.version

__all__ = [
    "Counters", "Decoded", "Encoding", "Error", "EventInfo", "Explanation", "FieldValue", "Fit", "Fits", "Group",
    "Machine", "Metric", "MetricPlan", "MetricValue", "ModelInfo", "Note", "Placement", "Plan", "PlannedRun", "PmuFit",
    "PortableInfo", "Reading", "Regions", "TablesWarning", "Times", "Unplanned", "canonical", "notes", "raw_codes",
]
