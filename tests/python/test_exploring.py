"""Listing, decoding, fitting, planning and metrics in the Python module."""

import dataclasses
import inspect
import json
import tempfile
import unittest
from pathlib import Path
from typing import Any

import pmucat

HASWELL = pmucat.Machine("haswell")
RIVALS = ["l1d_pend_miss.pending", "cycle_activity.stalls_l1d_pending"]  # Both need general counter 2.


class Listing(unittest.TestCase):
    def test_events_are_rows_of_plain_values(self) -> None:
        [event] = HASWELL.list_events("l1d_pend_miss.pendin?")
        row = json.loads(json.dumps(dataclasses.asdict(event)))
        self.assertEqual((row["name"], row["pmu"], row["counters"]), (RIVALS[0], "cpu", "general 2"))
        self.assertEqual(event.encoding and event.encoding.config[0], 0x148)

    def test_models_and_what_they_share(self) -> None:
        self.assertIn("skylakex", [model.name for model in HASWELL.list_models()])
        self.assertIn("skylakex", [event.model for event in HASWELL.list_across("l2_rqsts.miss")])
        self.assertEqual({event.model for event in HASWELL.list_portable("skylakex")}, {"skylakex"})

    def test_an_unknown_pmu_is_refused(self) -> None:
        with self.assertRaises(pmucat.Error) as raised:
            HASWELL.search_events(pmu="nothing")
        self.assertEqual(raised.exception.code, "unknown_pmu")

    def test_decodes_a_number_or_a_string(self) -> None:
        self.assertEqual([(answer.event, answer.match) for answer in HASWELL.decode(0x148)], [(RIVALS[0], "exact")])
        register = HASWELL.decode("0x510148")[0].encoding
        self.assertTrue(register and register.exclude_kernel)
        self.assertIn("skylakex", [answer.model for answer in HASWELL.decode_across("r148")])

    def test_decodes_a_list(self) -> None:
        self.assertEqual([(each.event_index, each.raw, each.name) for each in HASWELL.decode(["r148", "r3f24"])],
                         [(0, "r148", RIVALS[0]), (1, "r3f24", "l2_rqsts.miss")])
        nowhere = HASWELL.decode_across("r148,cpu/config=0xfdfdfdfdfdfd/")[-1]
        self.assertEqual((nowhere.event_index, nowhere.canonical, nowhere.encoding), (1, "", None))

    def test_does_not_merge_the_items_of_a_list(self) -> None:
        self.assertEqual({each.event_index for each in HASWELL.decode("0x1b7,0x10001")}, {0})
        self.assertEqual({(each.event_index, each.raw) for each in HASWELL.decode([0x1b7, "0x10001", "r148,r3f24"])},
                         {(0, "0x1b7"), (1, "0x10001"), (2, "r148"), (3, "r3f24")})
        nowhere = HASWELL.decode_across(["r148", "cpu/config=0xfdfdfdfdfdfd/"])[-1]
        self.assertEqual(nowhere, HASWELL.decode_across("r148,cpu/config=0xfdfdfdfdfdfd/")[-1])

    def test_searches_by_words(self) -> None:
        self.assertIn("l2_rqsts.miss", [event.name for event in HASWELL.list_events("misses L2")])


class Fitting(unittest.TestCase):
    def test_is_true_only_if_the_events_fit(self) -> None:
        fit = HASWELL.fit(RIVALS, watchdog=True)
        self.assertFalse(fit)
        self.assertEqual((fit.fits, fit.split_indices, fit.watchdog), ("no", ((0,), (1,)), True))
        self.assertFalse(pmucat.Fits.unknown)

    def test_judges_some_of_a_strings_encodings(self) -> None:
        fit = HASWELL.fit(HASWELL.encode_all(RIVALS)[1:])
        self.assertTrue(fit)
        self.assertEqual([(each.event_index, each.counter) for each in fit.pmus[0].placements], [(1, "general 2")])

    def test_joins_the_encodings_of_several_calls(self) -> None:
        events = HASWELL.encode_all("{cycles,instructions}") + HASWELL.encode_all("{branches,branch-misses}")
        self.assertEqual(pmucat.canonical(events), "{cycles,instructions},{branches,branch-misses}")
        self.assertEqual([each.event_index for each in HASWELL.fit(events).pmus[0].placements], [0, 1, 2, 3])

    def test_refuses_encodings_that_do_not_belong_together(self) -> None:
        first, second = HASWELL.encode_all(RIVALS)
        foreign = pmucat.Machine("skylakex").encode("cycles")
        refused: list[list[pmucat.Encoding]] = [[], [second, first], [first, foreign], [foreign]]
        for events in refused:
            with self.assertRaises(pmucat.Error, msg=events):
                HASWELL.fit(events)

    def test_refuses_what_only_converts_to_its_arguments(self) -> None:
        call: Any
        for call in (HASWELL.encode_all, HASWELL.fit, HASWELL.plan, HASWELL.decode, pmucat.Group, pmucat.Counters):
            with self.assertRaisesRegex(TypeError, "not a set"):
                call(set(RIVALS))
        with self.assertRaisesRegex(TypeError, "not bool"):
            HASWELL.plan(RIVALS, repeat=[True, False])
        missing: Any = float("nan")
        with self.assertRaisesRegex(TypeError, "not float"):
            HASWELL.fit(RIVALS, smt=missing)

    def test_plans_runs(self) -> None:
        plan = HASWELL.plan([*RIVALS, "instructions"], repeat=[2], sets=[[1]])
        self.assertTrue(plan)
        self.assertEqual([{event.event_index for event in run.encodings} for run in plan.runs].count({1, 2}), 1)
        self.assertEqual(len(plan.runs), 2)
        self.assertIn(RIVALS[1], plan.runs[plan.run_of_set[0] or 0].events)


class Metrics(unittest.TestCase):
    def test_are_listed_and_found(self) -> None:
        self.assertIn("portable::ipc", [metric.name for metric in HASWELL.list_metrics("ipc")])
        ipc, unknown = HASWELL.find_metrics(["portable::ipc", "nothing"])
        self.assertEqual((len(ipc.events), ipc.error), (2, None))
        self.assertEqual(unknown.error and unknown.error.code, "unknown_metric")

    def test_a_file_of_counts_gives_a_row_for_each_place(self) -> None:
        counts = "CPU0,30,,instructions\r\nCPU0,10,,cycles\r\nCPU1,5,,instructions\r\nCPU1,0,,cycles\r\n"
        values = HASWELL.evaluate_metrics("portable::ipc", counts)
        self.assertEqual([(value.place, value.value) for value in values], [("CPU0", 3), ("CPU1", None)])
        self.assertIn("zero", values[1].reason)
        with tempfile.TemporaryDirectory() as folder:
            file = Path(folder) / "counts.csv"
            file.write_text(counts)
            self.assertEqual(HASWELL.evaluate_metrics("portable::ipc", file), values)
            with self.assertRaisesRegex(pmucat.Error, "pathlib.Path"):
                HASWELL.evaluate_metrics("portable::ipc", str(file))

    def test_a_plan_takes_literals_and_times(self) -> None:
        with tempfile.TemporaryDirectory() as folder:
            file = Path(folder) / "mine.json"
            file.write_text(json.dumps([{"MetricName": "m", "MetricExpr": "cycles * #num_packages / duration_time"}]))
            plan = pmucat.MetricPlan("m", machine=pmucat.Machine("haswell", tables=file), set={"num_packages": 3})
        self.assertEqual((plan.event_count, len(plan.runs)), (1, 1))
        self.assertEqual(plan.evaluate([100], duration=4)[0].value, 75)
        self.assertIsNone(plan.evaluate([100])[0].value)
        refused: list[list[int]] = [[], [1, 2], [-1]]
        for counts in refused:
            with self.assertRaises(pmucat.Error, msg=counts):
                plan.evaluate(counts)

    def test_a_plan_takes_no_counts_in_another_order(self) -> None:
        class Row(list[int]):
            """Has labels, as a pandas.Series does."""

            def __init__(self, **counts: int) -> None:
                super().__init__(counts.values())
                self.keys = counts.keys

        plan = pmucat.MetricPlan("portable::ipc", machine=HASWELL)
        self.assertEqual(plan.evaluate(Row(instructions=30, cycles=20))[0].value, 1.5)
        with self.assertRaisesRegex(pmucat.Error, "event 0 is 'instructions'"):
            plan.evaluate(Row(cycles=20, instructions=30))
        for counts in ({30, 20}, {0: 30, 1: 20}, b"12"):
            with self.assertRaises(TypeError, msg=counts):
                plan.evaluate(counts)


class Help(unittest.TestCase):
    def test_every_public_name_has_a_docstring(self) -> None:
        for name in pmucat.__all__:
            public = getattr(pmucat, name)
            self.assertTrue(public.__doc__, name)
            for member, value in vars(public).items():
                if not member.startswith("_") and (inspect.isfunction(value) or isinstance(value, property)):
                    self.assertTrue(value.__doc__, f"{name}.{member}")
