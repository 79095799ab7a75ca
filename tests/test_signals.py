"""A signal may arrive at any moment. One to a whole job reaches the grader twice."""

import subprocess
import sys
import unittest

from grading.base.files import ROOT

# Sends the second signal at the n-th line that the handler of the first one runs.
SCRIPT = """
import signal, sys
from grading.base.signals import Interruption

for moment in range(1, 30):
    handler, lines, interruptions = Interruption(), 0, 0

    def trace(frame, event, _argument):
        global lines
        lines += event == "line"
        if event == "line" and lines == moment:
            handler(signal.SIGTERM, frame)
        return trace

    for tracer in (trace, None):
        try:
            sys.settrace(tracer)
            handler(signal.SIGTERM, None)
        except KeyboardInterrupt:
            interruptions += 1
        sys.settrace(None)
    print(interruptions)
"""

# Python drops an exception that is raised while it frees an object.
WHILE_FREEING = """
import signal, weakref
from unittest import mock
from grading.base.signals import Interruption
from grading.commands import watch

signal.signal(signal.SIGTERM, Interruption())
session = mock.Mock(tick=lambda: weakref.finalize(set(), signal.raise_signal, signal.SIGTERM))
screen = mock.Mock(**{"keys.side_effect": [[], [], ["q"]]})
watch.frame = mock.Mock()
try:
    watch._attend(session, screen)
except KeyboardInterrupt:
    print("interrupted")
"""

# The main thread waits for a worker, which receives the signal and works until it is stopped.
TO_A_WORKER = """
import signal, sys, threading, time
from concurrent.futures import ThreadPoolExecutor
from unittest import mock
from grading import __main__, commands
from grading.base import process
from grading.study.session import Job

def work(waiter):
    while sys._current_frames()[waiter].f_code.co_name != "wait":
        time.sleep(0.01)
    time.sleep(0.1)
    signal.pthread_kill(threading.get_ident(), signal.SIGTERM)
    for _ in range(6000):
        process.raise_if_stopping()
        time.sleep(0.01)

def in_a_pool(_):
    with ThreadPoolExecutor(1) as pool:
        job = pool.submit(work, threading.get_ident())
        try:
            job.exception()
        finally:
            print(repr(job.exception()), flush=True)
    return 0

def in_a_job(_):
    return Job(in_a_pool).result()

commands.load = lambda _: mock.Mock(main=globals()[sys.argv[1]], OPTIONS=[])
__main__.main(["help"])
"""


class Signals(unittest.TestCase):
    def test_an_echo_neither_hangs_nor_interrupts_again(self):
        command = [sys.executable, "-c", SCRIPT]
        run = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, timeout=120)
        self.assertEqual(run.stdout.split(), ["1"] * 29, run.stderr)

    def test_watch_ends_although_the_interruption_was_dropped(self):
        command = [sys.executable, "-c", WHILE_FREEING]
        run = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, timeout=120)
        self.assertIn("Exception ignored", run.stderr)
        self.assertEqual(run.stdout, "interrupted\n")

    def test_a_signal_that_a_worker_receives_stops_the_work(self):
        for where in ("in_a_pool", "in_a_job"):
            with self.subTest(where):
                command = [sys.executable, "-c", TO_A_WORKER, where]
                run = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
                self.assertEqual(run.stdout, "KeyboardInterrupt()\n", run.stderr)
