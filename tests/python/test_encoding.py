"""Encoding, errors and lifetimes in the Python module."""

import copy
import dataclasses
import gc
import json
import os
import pickle
import struct
import tempfile
import unittest
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import pmucat

SKYLAKE = pmucat.Machine("skylakex")


def refusal(events: str) -> pmucat.Error:
    try:
        SKYLAKE.encode_all(events)
    except pmucat.Error as error:
        return error
    raise AssertionError(f"{events!r} was accepted")


class Encoding(unittest.TestCase):
    def test_gives_fields(self) -> None:
        event = SKYLAKE.encode("l2_rqsts.miss:u")
        self.assertEqual((event.pmu, event.type, event.config), ("cpu", 4, (0x3f24, 0, 0, 0)))
        self.assertEqual((event.exclude_user, event.exclude_kernel), (False, True))
        self.assertRegex(repr(event), r"^<Encoding 'l2_rqsts.miss:u' on cpu: type=4, config=0x3f24, exclude_kernel")

    def test_gives_the_bytes_of_an_attr(self) -> None:
        event = SKYLAKE.encode("cpu/event=0x24,umask=0x3f,period=1000/")
        self.assertEqual(len(event.to_attr()), 128)
        self.assertEqual(struct.unpack_from("IIQQ", event.to_attr(64)), (4, 64, 0x3f24, 1000))
        for size in (-1, 0, 63, 4097, 1 << 64):
            with self.assertRaises(pmucat.Error, msg=size):
                event.to_attr(size)

    def test_an_unknown_type_must_be_bound(self) -> None:
        event = SKYLAKE.encode("unc_m_cas_count.rd")
        with self.assertRaises(pmucat.Error) as raised:
            event.to_attr()
        self.assertEqual((raised.exception.code, event.type), ("unknown_type", None))
        self.assertEqual(struct.unpack_from("IIQ", event.bind(21).to_attr()), (21, 128, 0x304))

    def test_takes_a_list_and_keeps_groups(self) -> None:
        events = SKYLAKE.encode_all(["cycles", "{instructions,branches/name=b/}"])
        self.assertEqual([(event.leader_index, event.label) for event in events], [(0, ""), (1, ""), (1, "b")])
        again = SKYLAKE.encode_all(pmucat.canonical(events))
        self.assertEqual([event.to_attr() for event in again], [event.to_attr() for event in events])

    def test_explains(self) -> None:
        event = SKYLAKE.encode("l2_rqsts.miss")
        self.assertEqual({field.name: field.value for field in event.explain().fields}, {"event": 0x24, "umask": 0x3f})
        self.assertIn("cmask", [field.name for field in event.list_terms()])
        self.assertEqual(pmucat.raw_codes(event), "r3f24")
        self.assertEqual([note.code for note in SKYLAKE.encode("node-prefetches").notes()], ["not_in_driver"])

    def test_follows_the_dialect(self) -> None:
        self.assertTrue(pmucat.Machine("skylakex", dialect="perf").encode("l2_rqsts.miss:e").exclusive)
        self.assertEqual(pmucat.Machine("skylakex", dialect="libpfm").encode("l2_rqsts.miss:e").config[0], 0x43f24)

    def test_reads_a_users_table(self) -> None:
        with tempfile.TemporaryDirectory() as folder:
            file = Path(folder) / "mine.json"
            file.write_text(json.dumps([{"EventName": "my.event", "EventCode": "0x11", "UMask": "0x2"}]))
            self.assertEqual(pmucat.Machine("skylakex", tables=file).encode("my.event").config[0], 0x211)
            file.write_text("[{")
            with self.assertRaises(pmucat.Error) as raised:
                pmucat.Machine("skylakex", tables=[str(file)])
        self.assertEqual(raised.exception.code, "bad_file")

    def test_warns_of_a_new_key_in_a_tree(self) -> None:
        with tempfile.TemporaryDirectory() as folder:
            model = Path(folder) / "x86/skylakex"
            model.mkdir(parents=True)
            (model.parent / "mapfile.csv").write_text("Family-model,Version,Filename,EventType\n"
                                                      "GenuineIntel-6-55-[01234],v1,skylakex,core\n")
            (model / "a.json").write_text(json.dumps([{"EventName": "a.b", "EventCode": "0x11", "Novelty": "1"}]))
            with self.assertWarnsRegex(pmucat.TablesWarning, "Novelty") as warned:
                pmucat.Machine("skylakex", tables=folder)
        self.assertEqual(warned.filename, __file__)

    def test_threads_share_a_machine(self) -> None:
        machine = pmucat.Machine("skylakex")
        with ThreadPoolExecutor(4) as pool:
            names = set(pool.map(lambda _: machine.decode(0x3f24)[0].name, range(8)))
        self.assertEqual(names, {"l2_rqsts.miss"})


class Errors(unittest.TestCase):
    def test_have_the_code_the_position_and_suggestions(self) -> None:
        error = refusal("cycles,l2_rqsts.all_demand_mis:u")
        self.assertEqual((error.code, error.offset, error.length), ("unknown_event", 7, 23))
        self.assertEqual(error.suggestions[0], "l2_rqsts.all_demand_miss")
        self.assertEqual(str(error).splitlines()[1:3], ["  cycles,l2_rqsts.all_demand_mis:u", " " * 9 + "^" + "~" * 22])

    def test_positions_count_characters(self) -> None:
        error = refusal("cycles/name='größe'/,nothing")
        self.assertEqual(error.text[error.offset:error.offset + error.length], "nothing")

    def test_print_whatever_the_input_was(self) -> None:
        for events in ("", "cycles\0", "\x1b[2J", os.fsdecode(b"\xff"), "x" * 1_000_000):
            printed = str(refusal(events))
            self.assertTrue(printed.replace("\n", "").isprintable() and len(printed) < 1000, ascii(printed[:200]))

    def test_cross_to_another_process(self) -> None:
        error = refusal("cycles,cycels")
        self.assertEqual(vars(pickle.loads(pickle.dumps(error))), vars(error))

    def test_a_wrong_type_is_a_type_error(self) -> None:
        wrong: Any
        call: Any
        for wrong in (None, 3, b"cycles", [3]):
            for call in (SKYLAKE.encode, SKYLAKE.encode_all, SKYLAKE.fit, pmucat.Group, pmucat.canonical):
                with self.assertRaises(TypeError, msg=(call, wrong)):
                    call(wrong)


class Lifetimes(unittest.TestCase):
    def test_results_outlive_their_machine_and_its_tables(self) -> None:
        with tempfile.TemporaryDirectory() as folder:
            file = Path(folder) / "mine.json"
            file.write_text(json.dumps([{"EventName": "my.event", "EventCode": "0x11"}]))
            encodings = [pmucat.Machine("skylakex", tables=file).encode("my.event"),
                         pmucat.Machine("skylakex", tables=file).list_events("my.event")[0].encoding,
                         pmucat.Machine("skylakex", tables=file).plan("my.event").runs[0].encodings[0]]
        gc.collect()
        pmucat.Machine("amdzen4").list_events()  # It would reuse any memory that was freed.
        for encoding in encodings:
            assert encoding is not None
            self.assertEqual([(field.name, field.value) for field in encoding.explain().fields], [("event", 0x11)])

    def test_fields_and_bits_cannot_be_set_apart(self) -> None:
        event = SKYLAKE.encode("cycles")
        with self.assertRaises(dataclasses.FrozenInstanceError):
            setattr(event, "exclude_user", True)
        with self.assertRaises((ValueError, TypeError)):
            dataclasses.replace(event, exclude_user=True)

    def test_a_pickle_has_the_fields_alone(self) -> None:
        event = SKYLAKE.encode("l2_rqsts.miss")
        self.assertEqual(copy.deepcopy(event).to_attr(), event.to_attr())
        unpickled = pickle.loads(pickle.dumps(event))
        self.assertEqual(unpickled, event)
        with self.assertRaisesRegex(pmucat.Error, "unpickled"):
            unpickled.to_attr()
