"""The Python module in programs that exit, fork and pickle while it is at work."""

import pickle
import subprocess
import sys
import unittest

import pmucat

BUSY_THREAD = """
import os, sys, threading, time, pmucat
started = threading.Event()
def list_for_ever():
    while True:
        started.set()
        pmucat.Machine("skylakex").list_events()
threading.Thread(target=list_for_ever, daemon=True).start()
started.wait()
"""


def run(program: str) -> subprocess.CompletedProcess[str]:
    return subprocess.run([sys.executable, "-W", "ignore", "-c", program], capture_output=True, text=True, timeout=120)


class Processes(unittest.TestCase):
    def test_a_program_exits_cleanly_while_a_daemon_thread_is_in_the_library(self) -> None:
        done = run(BUSY_THREAD + "time.sleep(0.02)")
        self.assertEqual((done.returncode, done.stderr), (0, ""))

    def test_a_child_can_encode_though_another_thread_was_in_the_library_at_the_fork(self) -> None:
        done = run(BUSY_THREAD + """
for _ in range(5):
    if os.fork() == 0:
        os.write(1, b"%x " % pmucat.Machine("skylakex").encode("l2_rqsts.all_demand_miss").config[0])
        os._exit(0)
    os.wait()
""")
        self.assertEqual((done.returncode, done.stdout), (0, "2724 " * 5))

    def test_a_machine_cannot_be_pickled_in_any_protocol(self) -> None:
        for protocol in range(pickle.HIGHEST_PROTOCOL + 1):
            with self.assertRaises(TypeError):
                pickle.dumps(pmucat.Machine("skylakex"), protocol)


if __name__ == "__main__":
    unittest.main()
