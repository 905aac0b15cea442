#!/usr/bin/env python3
"""pmu-report, on traces whose numbers the test chose or babeltrace2 read. PMUCAT_BUILD_DIR names the build."""

import fcntl
import itertools
import json
import math
import os
import random
import re
import shutil
import subprocess
import tempfile
import unittest
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from trace_writer import STORED, Process, Record

BUILD = Path(os.environ["PMUCAT_BUILD_DIR"])
MS = 1_000_000
Json = dict[str, Any]


def run(*command: str | Path) -> subprocess.CompletedProcess[str]:
    return subprocess.run(command, capture_output=True, encoding="utf-8", check=False, timeout=120)


def percentile(values: Sequence[int], percent: int) -> int:
    return sorted(values)[math.ceil(len(values) * percent / 100) - 1]


def spread(figures: Json) -> tuple[int, int, int]:
    return figures["count"], figures["total"], figures["max"]


class ReportTest(unittest.TestCase):
    def setUp(self) -> None:
        self.dir = Path(tempfile.mkdtemp())
        self.addCleanup(shutil.rmtree, self.dir)
        self.notes = ""

    def output(self, *arguments: str | Path) -> str:
        done = run(BUILD / "bin/pmu-report", *arguments)
        self.assertEqual(done.returncode, 0, done.stderr)
        self.notes = done.stderr
        return done.stdout

    def lines(self, *arguments: str | Path) -> list[Json]:
        return [json.loads(line) for line in self.output("--format", "json", *arguments).split("\n")[:-1]]

    def stages(self, *arguments: str | Path) -> dict[str, Json]:
        return {line["tracepoint"]: line for line in self.lines(*arguments)}

    def events(self, *dirs: Path) -> list[Json]:
        return list(json.loads(self.output("--format", "perfetto", *dirs))["traceEvents"])

    def assert_refused(self, arguments: Sequence[str | Path], words: str, status: int = 1) -> None:
        done = run(BUILD / "bin/pmu-report", *arguments)
        self.assertEqual((done.returncode, done.stdout), (status, ""), done.stderr)
        self.assertIn(words, done.stderr)

    def assert_figures(self, figures: Json, values: Sequence[int]) -> None:
        self.assertEqual(spread(figures), (len(values), sum(values), max(values)))
        for key, percent in ("median", 50), ("p99", 99):
            exact = percentile(values, percent)
            self.assertLessEqual(abs(figures[key] - exact), exact // 256, key)


class Figures(ReportTest):
    def test_stored_trace_agrees_with_babeltrace(self) -> None:
        text = run("babeltrace2", "--clock-cycles", "--no-delta", STORED).stdout
        times = [int(time) for time in re.findall(r"^\[(\d+)\] .* all: ", text, re.MULTILINE)]
        stages = self.stages(STORED)
        self.assertEqual([(name, line["records"], line["failed_reads"], line["lost_records"])
                          for name, line in stages.items()], [("all", 114, 0, 84), ("one", 2, 1, 84)])
        self.assert_figures(stages["all"]["time_ns"], [b - a for a, b in itertools.pairwise(times)])
        self.assertEqual([counter["event"] for counter in stages["all"]["counters"]], ["page-faults:u", "dummy:u"])
        self.assertIn("full buffers: 84", self.notes)

    def test_stored_trace_of_threads_and_a_child_agrees_with_babeltrace(self) -> None:
        # Its program ran two threads in turn, for 300 and 20 records, and then forked. It had 4 KiB, in discard mode.
        stored = STORED.with_name("version_1_ended")
        text = run("babeltrace2", "--clock-cycles", "--no-delta", stored).stdout
        stages = self.stages(stored)
        self.assertEqual([(name, line["records"], line["lost_records"]) for name, line in stages.items()],
                         [("main", 4, 187), ("work", 320 - 187, 187), ("child", 5, 187)])
        for name, line in stages.items():
            rows = re.findall(rf"^\[(\d+)\] .* {name}: . tid = (\d+), .*task_clock_u = (\d+)", text, re.MULTILINE)
            steps = [(a, b) for a, b in itertools.pairwise(rows) if a[1] == b[1]]
            self.assert_figures(line["time_ns"], [int(b[0]) - int(a[0]) for a, b in steps])
            self.assert_figures(line["counters"][-1], [int(b[2]) - int(a[2]) for a, b in steps])

    def test_quantiles_keep_their_bound_at_every_magnitude(self) -> None:
        dice = random.Random(1)
        wanted = {f"p{bits}-{count}": [dice.getrandbits(bits) for _ in range(count)]
                  for bits in (1, 7, 8, 9, 13, 31, 33, 53) for count in (1, 2, 3, 100, 101, 300)}
        wanted["huge"] = [2**63 + 5, 2**62, 2**61 + 1]
        process = Process(self.dir / "p", [b"cycles"])
        for stream, (name, steps) in enumerate(wanted.items(), 1):
            totals = itertools.accumulate(steps, initial=0)
            process.thread([Record(name.encode(), 10 + i, [total]) for i, total in enumerate(totals)], stream=stream)
        stages = self.stages(self.dir)
        for name, steps in wanted.items():
            self.assert_figures(stages[name]["counters"][0], steps)

    def test_intervals_show_when_a_stage_got_slower(self) -> None:
        times = [1, MS // 4, MS // 2, MS - 1, MS, 5 * MS + 7]
        Process(self.dir / "p").thread([Record(b"a", time) for time in times])
        lines = self.lines("-I", " 1 ", self.dir)
        self.assertEqual([(line["start"], line["end"], line["records"], line["time_ns"]["max"]) for line in lines],
                         [(0, 0.001, 4, MS // 2 - 1), (0.001, 0.002, 1, 1), (0.005, 0.006, 1, 4 * MS + 7)])
        self.assertEqual(lines[0]["origin"], "2001-09-09T01:46:40.000000000Z")
        self.assertEqual(self.lines(self.dir)[0]["time_ns"]["max_at"], 0.005000007)

    def test_text_is_a_table(self) -> None:
        Process(self.dir / "p", [b"cycles"]).thread(
            [Record(b"rx", 1, [0]), Record(b"rx", 201, [30]), Record(b"rx", 2 * MS + 201, [12375])])
        self.assertEqual([line.split() for line in self.output(self.dir).splitlines()[2:]], [
            ["tracepoint", "records", "total", "share", "median", "99%", "max", "max", "at"],
            ["rx", "3"],
            ["time", "2.00", "ms", "100.0%", "200", "ns", "2.00", "ms", "2.00", "ms", "0.002", "s"],
            ["cycles", "12375", "100.0%", "30", "12345", "12345", "0.002", "s"]])

    def test_rows_fit_80_columns(self) -> None:
        event = b"cpu/event=0x24,umask=0x27,name=a_long_name/u"
        Process(self.dir / "p", [event]).thread(
            [Record(b"n" * 78, 1, [0]), Record(b"n" * 78, 5000 * 1000 * MS, [12_345_678_901_234])])
        lines = self.output(self.dir).splitlines()
        self.assertLessEqual(max(map(len, lines)), 80)
        self.assertEqual([lines[-2].strip(), lines[-1].split()[:2]], [event.decode(), ["12.3T", "100.0%"]])

    def test_shares_are_of_all_threads_or_of_each(self) -> None:
        process = Process(self.dir / "p", [b"x", b"y"])
        for tid, work in (8, 10), (9, 70):
            process.thread([Record(b"wait", 1, [0, 0]), Record(b"work", 1 + work, [3, 0]),
                            Record(b"wait", 11 + work, [4, 0])], stream=tid, tid=tid)
        self.assertEqual({name: [figures["share"] for figures in (line["time_ns"], *line["counters"])]
                          for name, line in self.stages(self.dir).items()},
                         {"wait": [20, 25, None], "work": [80, 75, None]})
        self.assertCountEqual([(line["thread"]["tid"], line["tracepoint"], line["time_ns"]["total"], line["time_ns"]["share"])
                               for line in self.lines("--per-thread", self.dir)],
                              [(8, "wait", 10, 50), (8, "work", 10, 50), (9, "wait", 10, 12.5), (9, "work", 70, 87.5)])
        self.assertRegex(self.output("--per-thread", self.dir),
                         r"Thread 9 \(main\) of process 7 on one:\n(.+\n)+work +1\n  time +70 ns +87\.5%")

    def test_pause_to_add_a_file_is_no_part_of_a_stage(self) -> None:
        process = Process(self.dir / "p", grows=True)
        process.thread([Record(b"a", 10), Record(b"a", 13)])
        process.packet([Record(b"a", 2 * MS + 17)], time=2 * MS + 13)
        self.assertEqual(spread(self.lines(self.dir)[0]["time_ns"]), (2, 7, 4))
        self.assertIn("added a file: 1; their 2.0 ms", self.notes)

    def test_hosts_merge_by_event_name_and_keep_their_threads_apart(self) -> None:
        Process(self.dir / "a/p", [b"x", b"y"]).thread([Record(b"rx", 10, [0, 0]), Record(b"rx", 30, [1, 100])])
        Process(self.dir / "b/p", [b"y"], host=b"two").thread([Record(b"rx", 20, [5000]), Record(b"rx", 70, [5200])])
        (line,) = self.lines(self.dir / "a", self.dir / "b", self.dir)
        self.assertEqual((line["records"], spread(line["time_ns"])), (4, (2, 70, 50)))
        self.assertEqual({counter["event"]: spread(counter) for counter in line["counters"]},
                         {"x": (1, 1, 1), "y": (2, 300, 200)})

    def test_clock_of_user_mode_is_said_to_include_the_kernel(self) -> None:
        process = Process(self.dir / "p", [b"task-clock:u", b"cpu-clock"])
        process.thread([Record(b"rx", 1, [0, 0]), Record(b"rx", 2, [3, 4])])
        self.output(self.dir)
        self.assertEqual(self.notes, "pmu-report: note: task-clock:u includes the time in the kernel\n")

    def test_event_that_is_listed_twice_is_not_counted_twice(self) -> None:
        Process(self.dir / "p", [b"x", b"x"]).thread([Record(b"rx", 1, [0, 0]), Record(b"rx", 2, [3, 4])])
        self.assertEqual([spread(counter) for counter in self.lines(self.dir)[0]["counters"]], [(1, 3, 3), (1, 4, 4)])


class NoDifference(ReportTest):
    def test_across_lost_records(self) -> None:
        process = Process(self.dir / "p", [b"x"])
        process.thread([Record(b"a", 10, [0]), Record(b"a", 11, [1])])
        process.packet([Record(b"a", 14, [4])])
        process.packet([Record(b"a", 900, [900]), Record(b"a", 902, [902])], discarded=5)
        (line,) = self.lines(self.dir)
        self.assertEqual((line["records"], line["lost_records"]), (5, 5))
        self.assertEqual([spread(line["time_ns"]), spread(line["counters"][0])], [(3, 6, 3), (3, 6, 3)])

    def test_while_any_thread_of_the_process_may_have_lost_a_record(self) -> None:
        process = Process(self.dir / "p")
        process.packet(time=50, stream=0)
        process.packet(time=500, stream=0, discarded=2)
        process.thread([Record(b"a", time) for time in (8, 10, 400, 600, 607)])
        Process(self.dir / "q").thread([Record(b"b", 10), Record(b"b", 400)])
        stages = self.stages(self.dir)
        self.assertEqual([spread(stages[name]["time_ns"]) for name in "ab"], [(2, 9, 7), (1, 390, 390)])
        self.assertIn("signal handlers", self.notes)

    def test_of_counters_across_a_failed_read(self) -> None:
        counts: list[list[int] | None] = [[0], [2], None, [1000], [1003]]
        Process(self.dir / "p", [b"x"]).thread([Record(b"a", 1 + i, count) for i, count in enumerate(counts)])
        (line,) = self.lines(self.dir)
        self.assertEqual((line["failed_reads"], line["time_ns"]["count"], spread(line["counters"][0])), (1, 4, (2, 5, 3)))

    def test_of_a_counter_that_went_backwards(self) -> None:
        Process(self.dir / "p", [b"x"]).thread([Record(b"a", 1 + i, [count]) for i, count in enumerate([9, 10, 4, 6])])
        self.assertEqual(spread(self.lines(self.dir)[0]["counters"][0]), (2, 3, 2))
        self.assertIn("went backwards: 1", self.notes)

    def test_of_a_counter_that_the_record_before_lacks(self) -> None:
        Process(self.dir / "p", [b"x", b"y"]).thread([
            Record(b"a", 1, [0, 0]), Record(b"b", 2, [7], index=1), Record(b"a", 3, [500, 9])])
        self.assertEqual({name: [(counter["event"], counter["total"]) for counter in line["counters"]]
                          for name, line in self.stages(self.dir).items()}, {"a": [("y", 2)], "b": [("y", 7)]})

    def test_between_threads_that_follow_each_other_with_one_id(self) -> None:
        process = Process(self.dir / "p", [b"x"])
        for i in range(1, 201):
            process.thread([Record(b"a", 100 * i, [50 * i]), Record(b"a", 100 * i + 3, [50 * i + 1])], tid=7 + i // 3)
        (line,) = self.lines(self.dir)
        self.assertEqual([spread(line["time_ns"]), spread(line["counters"][0])], [(200, 600, 3), (200, 200, 1)])


class Metrics(ReportTest):
    def write(self, name: str, cpu: str, events: Sequence[bytes], *counts: Sequence[int] | None) -> None:
        Process(self.dir / name, events, cpu=cpu).thread([Record(b"a", 1 + i * MS, row) for i, row in enumerate(counts)])

    def values(self, *arguments: str | Path) -> list[list[float | None]]:
        return [[metric["value"] for metric in line["metrics"]] for line in self.lines(*arguments, self.dir)]

    def test_are_of_the_sums_of_whole_steps(self) -> None:
        self.write("p", "skylakex", [b"instructions:u", b"cycles:u"], [0, 0], [30, 10], None, [99, 99], [900, 98],
                   [910, 108])
        self.assertEqual(self.values("-M", "ipc"), [[2]])
        self.assertEqual(self.values("-M", "ipc", "-I", "1"), [[], [3], [], [], [], [1]])
        self.assertRegex(self.output("-M", "ipc", self.dir), r"portable::ipc +2\.00 instructions per cycle")

    def test_follow_their_stages_through_many_intervals(self) -> None:
        self.write("p", "skylakex", [b"instructions", b"cycles"], *([i * i, i] for i in range(1200)))
        self.assertEqual(self.values("-M", "ipc", "-I", "1")[1:], [[2 * i - 1] for i in range(1, 1200)])

    def test_go_by_each_traced_cpu(self) -> None:
        # Mispredicted branches are event 0xc5 on Skylake-X, and 0xc3 on Zen 4.
        events = [b"instructions", b"rc5", b"rc3"]
        self.write("intel", "GenuineIntel-6-55-4", events, [0, 0, 0], [1000, 5, 70])
        self.write("zen", "AuthenticAMD-25-11-1", events, [0, 0, 0], [1000, 5, 70])
        (line,) = self.lines("-M", "branch_mpki", self.dir)
        self.assertEqual({metric["cpu"]: metric["value"] for metric in line["metrics"]},
                         {"GenuineIntel-6-55-4": 5, "AuthenticAMD-25-11-1": 70})

    def test_may_be_the_users_own_and_use_the_time(self) -> None:
        self.write("p", "skylakex", [b"cycles"], [0], [500], [3000])
        table = self.dir / "mine.json"
        table.write_text('[{"MetricName": "rate", "MetricExpr": "cycles / duration_time / #num_packages"}]')
        self.assertEqual(self.values("--tables", table, "--set", "num_packages=2", "-M", "rate"), [[750_000]])

    def test_with_no_count_are_unknown(self) -> None:
        self.write("p", "skylakex", [b"cycles"], [0], [5])
        (metric,) = self.lines("-M", "ipc", self.dir)[0]["metrics"]
        self.assertEqual((metric["value"], metric["reason"]), (None, "there is no count of instructions"))
        self.assert_refused(["-M", "ipx", self.dir], "did you mean ipc")

    def test_never_take_this_hosts_cpu_for_the_traces(self) -> None:
        self.write("p", "", [b"instructions", b"cycles"], [0, 0], [6, 4])
        self.assert_refused(["-M", "ipc", self.dir], "--cpu")
        self.assertEqual(self.values("-M", "ipc", "--cpu", "amdzen4"), [[1.5]])


class Perfetto(ReportTest):
    def test_has_a_slice_and_a_sample_for_each_step(self) -> None:
        process = Process(self.dir / "p", [b"x"])
        process.thread([Record(b"a", 1, [0]), Record(b"b", 2503, [40])])
        process.packet([Record(b"c", 9000, [99])], discarded=3)
        shown = [(event["ph"], event["name"], event["ts"], event.get("dur"), event["args"])
                 for event in self.events(self.dir) if event["ph"] != "M"]
        self.assertEqual(shown, [("i", "a", 0.001, None, {}), ("X", "b", 0.001, 2.502, {"x": 40}),
                                 ("C", "x", 0.001, None, {"thread 7": 40}),
                                 ("i", "records lost", 2.503, None, {"records": 3}), ("i", "c", 9, None, {})])

    def test_slices_meet_whether_a_viewer_rounds_or_cuts_off_nanoseconds(self) -> None:
        rng = random.Random(1)
        steps = [rng.randrange(1, 10 ** rng.randrange(1, 11)) for _ in range(1000)]
        times = list(itertools.accumulate(steps, initial=1))
        Process(self.dir / "p").thread([Record(b"a", time) for time in times])
        slices = [event for event in self.events(self.dir) if event["ph"] == "X"]
        expected = [(start, end - start) for start, end in itertools.pairwise(times)]
        self.assertEqual([(int(each["ts"] * 1000), int(each["dur"] * 1000)) for each in slices], expected)
        self.assertEqual([(round(each["ts"] * 1000), round(each["dur"] * 1000)) for each in slices], expected)

    def test_keeps_hosts_with_the_same_ids_apart(self) -> None:
        for host, start in (b"one", 5), (b"two", 6):
            Process(self.dir / host.decode(), host=host, start=start).thread([Record(b"a", 1), Record(b"a", 9)])
        events = self.events(self.dir)
        names = {event["pid"]: event["args"]["name"] for event in events if event["name"] == "process_name"}
        slices = [event for event in events if event["ph"] == "X"]
        self.assertEqual([(names[event["pid"]], event["ts"]) for event in slices],
                         [("test (process 7 on one)", 0.001), ("test (process 7 on two)", 1_000_000.001)])
        self.assertNotEqual(slices[0]["tid"], slices[1]["tid"])


class Input(ReportTest):
    def test_users_text_stays_text(self) -> None:
        odd = b'"},\\ {}\x1b[2J\n\xc3\xb6\xff'
        shown = odd.decode(errors="replace")
        Process(self.dir / "p", [odd], host=odd, cpu="skylakex").thread(
            [Record(b"", 1, [0]), Record(odd, 2, [1])], thread=odd)
        line = self.lines("-M", "ipc", self.dir)[1]
        self.assertEqual((line["tracepoint"], line["counters"][0]["event"]), (shown, shown))
        events = self.events(self.dir)
        self.assertEqual([event["args"] for event in events if event["name"] == shown], [{shown: 1}, {"thread 7": 1}])
        self.assertIn({"name": f"{shown} (thread 7)"}, [event["args"] for event in events])
        text = subprocess.run([BUILD / "bin/pmu-report", self.dir], capture_output=True, check=True).stdout
        self.assertEqual((text.count(b"\x1b"), text.count(b"\n")), (0, 7))

    def test_trace_with_no_records_gives_a_note(self) -> None:
        Process(self.dir / "p")
        self.assertEqual((self.output(self.dir), self.lines(self.dir), self.events(self.dir)), ("", [], []))
        self.assertIn("no records", self.notes)

    def test_wrong_calls(self) -> None:
        self.assert_refused([], "give the folder", 2)
        for interval in "0", "1.5", "-1", "10ms", "99999999999":
            self.assert_refused([f"--interval={interval}", STORED], "milliseconds", 2)
        self.assert_refused(["--format", "perfetto", "-I", "1", STORED], "cannot go with", 2)

    def test_folder_that_is_no_trace(self) -> None:
        (self.dir / "circle").symlink_to(self.dir)
        self.assert_refused([STORED, self.dir], "holds no trace")
        self.assert_refused([self.dir / "missing"], "No such file")

    def test_copy_of_a_trace_is_not_counted_twice(self) -> None:
        shutil.copytree(STORED, self.dir / "copy")
        self.assert_refused([STORED, self.dir], "copies of one trace")

    def test_damaged_trace_is_refused_by_name(self) -> None:
        cases = [("metadata", b"format_version = 1", b"format_version = 2", "has format 2"),
                 ("metadata", b'"pmucat"', b'"lttng-ust"', "not pmucat's"),
                 ("metadata", b"event_1", b"other", "more counters"),
                 ("metadata", b"uint64_t _value", b"string _value", "no number"),
                 ("metadata", b"uint64_t tid", b"uint64_t other", "lack a time or a thread"),
                 ("metadata", b"stream {", b"", ""),
                 ("thread-1-4", b"\xc1\x1f\xfc\xc1", b"text", ""),
                 ("thread-1-4", b"\x0a\0\0\0", b"\x63\0\0\0", ""),
                 ("thread-1-4", b"\x0a\0\0\0", b"", "")]
        for number, (name, old, new, words) in enumerate(cases):
            with self.subTest(name=name, new=new):
                folder = Path(shutil.copytree(STORED / "sample-24841", self.dir / str(number)))
                (folder / name).write_bytes((folder / name).read_bytes().replace(old, new))
                self.assert_refused([folder], f"the trace in {folder.resolve()}")
                self.assert_refused([folder], words)

    def test_file_that_is_cut_or_zeroed_is_refused_by_name(self) -> None:
        whole = (STORED / "sample-24841/thread-1-4").read_bytes()
        damaged = [b"", whole[:50], whole[:-8], whole + b"\0", whole[:8] + bytes(len(whole) - 8),
                   whole[:39] + b"\xff" + whole[40:], whole[:47] + b"\xff" + whole[48:]]
        for number, content in enumerate(damaged):
            folder = Path(shutil.copytree(STORED / "sample-24841", self.dir / str(number)))
            (folder / "thread-1-4").write_bytes(content)
            self.assert_refused([folder], "'thread-1-4' is not a run of whole packets")

    def test_other_files_are_passed_over(self) -> None:
        folder = Path(shutil.copytree(STORED, self.dir / "copy")) / "sample-24841"
        for stray in folder / "README", folder.parent / "README":
            stray.write_text("notes")
        shutil.copy(folder / "thread-1-4", folder / "thread-1-4.bak")
        self.assertEqual(self.lines(self.dir), self.lines(STORED))

    def test_stored_trace_that_lacks_a_file_is_refused(self) -> None:
        for stored, name in (STORED, "sample-24841/thread-1-2"), (STORED.with_name("version_1_ended"), "sample-2748/metadata"):
            copy = Path(shutil.copytree(stored, self.dir / stored.name))
            (copy / name).unlink()
            self.assert_refused([copy], f"lacks its file '{Path(name).name}'")

    def test_host_of_the_other_byte_order(self) -> None:
        Process(self.dir / "p", [b"x"], order=">").thread([Record(b"a", 1, [2]), Record(b"a", 4, [9])])
        (line,) = self.lines(self.dir)
        self.assertEqual([line["time_ns"]["total"], line["counters"][0]["total"]], [3, 7])


class Recorded(ReportTest):
    """These count no event, so they need no permission."""

    def test_example_has_a_line_for_each_stage(self) -> None:
        self.assertEqual(run(BUILD / "examples/trace_stages", self.dir, "").returncode, 0)
        self.assertEqual([(line["tracepoint"], line["records"], line["time_ns"]["count"]) for line in self.lines(self.dir)],
                         [("begin", 1, 0), *((name, 10_000, 10_000) for name in ("receive", "classify", "transmit"))])

    def test_trace_that_grew_is_whole_and_refused_without_any_one_file(self) -> None:
        run(BUILD / "bin/pmu-trace", "-o", self.dir, "--", BUILD / "examples/trace_loop", "120000")
        (line,) = self.lines(self.dir)
        self.assertEqual((line["records"], line["time_ns"]["count"], line["lost_records"]), (120_000, 119_999, 0))
        files = list(self.dir.glob("*/thread-*"))
        self.assertEqual(len(files), 3)
        for file in files:
            hidden = file.rename(file.with_name(".away"))
            self.assert_refused([self.dir], "lacks")
            hidden.rename(file)

    def test_trace_that_is_being_written_is_refused(self) -> None:
        folder = Path(shutil.copytree(STORED / "sample-24841", self.dir / "copy"))
        with (folder / ".files").open("wb") as count:
            fcntl.flock(count, fcntl.LOCK_EX)
            self.assert_refused([folder], "still writing")

    def test_full_buffers_of_two_programs(self) -> None:
        for mode in "overwrite", "discard":
            traced = run(BUILD / "bin/pmu-trace", "--mode", mode, "--buffer-size", "4K", "-o", self.dir / mode, "--",
                         "sh", "-c", '"$0" 1000; "$0" 2000', BUILD / "examples/trace_loop")
            (line,) = self.lines(self.dir / mode)
            self.assertEqual((line["records"] + line["lost_records"], line["time_ns"]["count"]), (3000, line["records"] - 2))
            self.assertIn(f"{line['lost_records']} records were lost", traced.stderr)


if __name__ == "__main__":
    unittest.main()
