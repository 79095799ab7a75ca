"""The work that a program has done tells whether it is stuck, with the checks on and off."""

import json
import re
from pathlib import Path

import pytest

from grading.diagnose.sent_findings import CHANNEL
from tests.sim import support

SOURCE = Path(__file__).with_name("stuck.cu")
LINES = SOURCE.read_text(encoding="utf-8").splitlines()

# Little patience keeps the cases short. A lab has its own patience, and its host is watched too.
IMPATIENT = {"SIM_SECONDS": "0.002", "SIM_CORES": "1"}
OWN, LAB = [], ["lab"]

STUCK = "no_effect wraps by_goto barrier shuffle counting lock flag_never_set"
STUCK_HOSTS = "host_loop host_allocations host_launches host_changes host_copies"
CASES = [
    *((name, OWN, "timeout") for name in STUCK.split()),
    *((name, OWN, "unsupported") for name in ("grid_barrier", "awaits_last_block")),
    *((name, OWN, None) for name in ("queue", "one_thread_writes_all")),
    ("chain", ["backwards"], "timeout"),
    ("stuck_when_time_is_up", LAB, "timeout"),
    ("slow_when_time_is_up", LAB, "slow"),
    ("in_first_pass", LAB, "slow"),
]
HOST_CASES = [
    *((name, LAB, "timeout") for name in STUCK_HOSTS.split()),
    ("many_steps", LAB, None),
]


def outcome_of(program, name, mode):
    """The kinds as the program sent them, and their lines."""
    outcome = support.run_program(program, SOURCE, [name, *mode], IMPATIENT)
    sent = program.with_name(CHANNEL)
    records = map(json.loads, sent.read_text().splitlines()) if sent.exists() else []
    kinds = [record["kind"] for record in records if "kind" in record]
    assert (outcome.status != 0) == bool(kinds), name
    return list(zip(kinds, (finding["line"] for finding in outcome.findings)))


def expected(name, kind):
    marked = (
        number for number, text in enumerate(LINES, 1) if re.search(rf"//.*\b{name}(,|$)", text)
    )
    return [(kind, next(marked))] if kind else []


@pytest.mark.parametrize(
    ("checks", "cxx", "cases"),
    [
        ("on", "g++", CASES + HOST_CASES[:2]),
        ("off", "g++", CASES + HOST_CASES),
        ("off", "clang++", CASES + HOST_CASES[:1]),
    ],
    ids=["checked", "unchecked", "unchecked-clang"],
)
def test_stuck_or_not(checks, cxx, cases, tmp_path, monkeypatch):
    """The cases share one build, so they are one test."""
    monkeypatch.setenv("SIM_CHECKS", checks)
    program = support.link(SOURCE, tmp_path, support.need(cxx))
    found = {name: outcome_of(program, name, mode) for name, mode, _ in cases}
    assert found == {name: expected(name, kind) for name, _, kind in cases}


@pytest.mark.parametrize("cxx", ["g++", "clang++"])
def test_counted_loops_keep_their_meaning(cxx, monkeypatch):
    monkeypatch.setenv("SIM_CHECKS", "off")
    outcome = support.run_file(SOURCE.with_name("loops.cu"), support.need(cxx), ["-Werror"])
    assert outcome.stdout == "25 5 5\n"
