"""With CHECKS=off, right programs give the same results, and the worst mistakes get a line."""

import os
import tempfile
import unittest
from pathlib import Path
from unittest import mock

from tests.sim import support

SOURCE = Path(__file__).with_name("unchecked.cu")
CONFORMANCE = Path(__file__).parent.parent / "conformance"
BLOCKS, THREADS = 5, 96


def in_every_block(value_of):
    return BLOCKS * sum(value_of(t) * (t + 1) for t in range(THREADS))


def after_shuffles(t):
    first = t - t % 32
    return sum(range(first, first + 32)) + 40 + (first == 64) if t < 80 else 0


ALWAYS = {
    "spin_on_an_atomic": sum(THREADS * (block + 1) for block in range(BLOCKS)),
    "restrict_across_barriers": in_every_block(lambda t: (t + 7) % THREADS),
    "shuffles_and_votes": in_every_block(after_shuffles),
    "punning_and_wrapping": in_every_block(lambda t: 128 * 3 + (t % 4 >= 2)),
}
SPINS = {
    "last_thread_goes_first": in_every_block(lambda t: t),
    "blocks_hand_on_a_sum": sum(n * sum(range(n + 1)) for n in range(1, BLOCKS + 1)),
}
ACTIVE_MASK = {"branches_have_their_own_masks": in_every_block(lambda t: 24 if t % 4 else 8)}


def line_marked(name):
    lines = SOURCE.read_text(encoding="utf-8").splitlines()
    return next(n for n, text in enumerate(lines, 1) if text.endswith(f"// {name}"))


@mock.patch.dict(os.environ, SIM_CHECKS="off")
class Unchecked(unittest.TestCase):
    def check_results(self, compiler):
        for flags, more in (([], {}), (["-DSPINS"], SPINS), (["-DACTIVE_MASK"], ACTIVE_MASK)):
            with self.subTest(flags):
                outcome = support.run_file(SOURCE, support.need(compiler), flags)
                printed = dict(line.split() for line in outcome.stdout.splitlines())
                self.assertEqual(printed, {k: str(v) for k, v in {**ALWAYS, **more}.items()})
                self.assertEqual(outcome.findings, [])

    def test_results_with_gcc(self):
        self.check_results("g++")

    def test_results_with_clang(self):
        self.check_results("clang++")

    def test_lanes_move_in_step_on_volatile_memory(self):
        for compiler in ("g++", "clang++"):
            outcome = support.run_file(SOURCE.with_name("in_step.cu"), support.need(compiler))
            self.assertEqual(outcome.stdout, "28 28\n")

    def test_recordings_from_a_gpu(self):
        names = "fence_lock shuffles symbols kernel_heap intrinsics_conversion groups half wmma"
        for name in names.split():
            with self.subTest(name):
                recorded = (CONFORMANCE / f"{name}.out").read_text(encoding="utf-8")
                self.assertEqual(support.run_file(CONFORMANCE / f"{name}.cu").stdout, recorded)

    def test_mistakes_get_their_lines(self):
        with tempfile.TemporaryDirectory() as folder:
            program = support.link(SOURCE, folder)
            for name, kind in (
                ("wild", "crash"),
                ("stuck", "timeout"),
                ("half_a_warp", "barrier"),
                ("past_shared", "out-of-bounds"),
                ("past_dynamic", "out-of-bounds"),
            ):
                with self.subTest(name):
                    first = support.run_program(program, SOURCE, [name], {"SIM_SECONDS": "0.1"})
                    found = first.findings[0]
                    self.assertEqual((found["kind"], found["line"]), (kind, line_marked(name)))
