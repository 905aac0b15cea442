"""Group and Counters in the Python module, on a breakpoint, which counts exactly."""

import ctypes
import json
import os
import tempfile
import unittest
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pmucat

WATCHED = ctypes.c_uint64()
WRITES = f"mem:{ctypes.addressof(WATCHED):#x}/8:w:u"


def write(times: int) -> None:
    for _ in range(times):
        memoryview(WATCHED).cast("B")[0] = 1


def open_descriptors() -> int:
    return len(os.listdir("/proc/self/fd"))


class Counting(unittest.TestCase):
    def setUp(self) -> None:
        try:
            pmucat.Group(WRITES).close()
        except pmucat.Error as error:
            if error.code != "permission":
                raise
            self.skipTest(error.message)

    def test_a_group_counts_its_thread(self) -> None:
        with pmucat.Group([WRITES, "dummy/name=nothing/u"]) as group:
            write(3)
            start = group.read_all()
            write(4)
            self.assertEqual((group.read(), group.read_since(start)), (7, [4, 0]))
            self.assertEqual((len(group), group.names), (2, (WRITES, "nothing")))
            self.assertGreater(group.times().enabled, 0)
            with self.assertRaises(pmucat.Error):
                group.read(2)
            with self.assertRaises(pmucat.Error):
                group.fast_path()

    def test_another_thread_cannot_read_a_group(self) -> None:
        with pmucat.Group(WRITES) as group, ThreadPoolExecutor() as pool:
            error = pool.submit(group.read).exception()
        self.assertEqual(isinstance(error, pmucat.Error) and error.code, "wrong_thread")

    def test_counters_count_new_threads_and_pause(self) -> None:
        with pmucat.Counters(WRITES) as counters:
            with ThreadPoolExecutor() as pool:
                pool.submit(write, 5)
            counters.pause()
            write(100)
            self.assertEqual([(each.name, each.value) for each in counters.read_and_reset()], [(WRITES, 5)])
            counters.start()
            write(2)
            self.assertEqual(counters.read()[0].count, 2)
            counters.reset()
            self.assertEqual(counters.read()[0].count, 0)

    def test_both_open_encodings(self) -> None:
        second = pmucat.Machine().encode_all(["software/config=9999/u", WRITES])[1:]
        with pmucat.Group(second) as group, pmucat.Counters(second, threads=0) as counters:
            write(6)
            self.assertEqual((group.read_all(), counters.read()[0].count), ([6], 6))

    def test_the_end_of_a_with_block_or_of_the_object_closes(self) -> None:
        before = open_descriptors()
        with pmucat.Group(WRITES) as group, pmucat.Counters(WRITES) as counters:
            self.assertGreater(open_descriptors(), before)
        pmucat.Group(WRITES)
        self.assertEqual(open_descriptors(), before)
        for closed in (group, counters):
            assert isinstance(closed, (pmucat.Group, pmucat.Counters))
            closed.close()
            self.assertIn("closed", repr(closed))
        with self.assertRaisesRegex(pmucat.Error, "closed"):
            group.read()
        with self.assertRaisesRegex(pmucat.Error, "closed"):
            counters.start()

    def test_counters_are_read_after_their_block_and_by_name(self) -> None:
        with pmucat.Counters(["page-faults/name=faults/u", "duration_time"]) as counters:
            self.assertEqual(len(b"x" * 50_000_000), 50_000_000)
        self.assertGreater(counters["faults"].count, 10)
        self.assertEqual(counters["duration_time"], counters.read()[1])
        self.assertEqual(counters.read("thread")[0].thread, os.getpid())
        with self.assertRaisesRegex(KeyError, "there are faults, duration_time"):
            counters["cycles"]

    def test_a_name_has_the_modifiers_of_its_group_and_must_not_be_ambiguous(self) -> None:
        with pmucat.Counters("{dummy}:uW,{dummy}:uH,faults:u,faults:u") as counters:
            pass
        self.assertEqual((counters["dummy:u"].event_index, counters["dummy:uH"].event_index), (0, 1))
        with self.assertRaisesRegex(KeyError, "2 events are named"):
            counters["faults:u"]
        self.assertIn("faults:u", pmucat.Regions("{faults}:u").empty_region())
        for events in "faults/name=a/u,dummy/name=a/u", "dummy/name=calls/u", "dummy/name=reasons/u":
            with self.assertRaisesRegex(pmucat.Error, "two columns"):
                pmucat.Regions(events)

    def test_regions_give_a_row_for_each_name(self) -> None:
        regions = pmucat.Regions(["page-faults:u", "software/config=9999/u"])
        for _ in range(2):
            with regions.measure("fill", 50_000_000):
                self.assertEqual(len(b"x" * 50_000_000), 50_000_000)
        [row] = regions.rows()
        self.assertEqual((row["name"], row["calls"], row["elements"]), ("fill", 2, 100_000_000))
        self.assertNotIn(row["page-faults:u per element"], (0, None))
        self.assertIsNone(row["software/config=9999/u"])
        self.assertIn("the kernel refuses it", regions.table())

    def test_an_empty_list_of_processes_or_cpus_is_not_the_caller(self) -> None:
        with self.assertRaisesRegex(pmucat.Error, "empty"):
            pmucat.Counters(WRITES, processes=[])
        with self.assertRaisesRegex(pmucat.Error, "empty"):
            pmucat.Counters(WRITES, cpus="")

    def test_a_metric_takes_readings(self) -> None:
        with tempfile.TemporaryDirectory() as folder:
            file = Path(folder) / "mine.json"
            file.write_text(json.dumps([{"MetricName": "seven", "MetricExpr": "7 + dummy"}]))
            plan = pmucat.MetricPlan("seven", machine=pmucat.Machine(tables=file), user_only=True)
        with pmucat.Counters(plan.events) as counters:
            self.assertEqual(plan.evaluate(counters.read())[0].value, 7)
        with pmucat.Counters("task-clock:u") as counters, self.assertRaisesRegex(pmucat.Error, "named 'task-clock:u'"):
            plan.evaluate(counters.read())
