"""Looks for the cause of wrong results that no check has explained, by running the answer again.

The evidence, the strongest first: the line that made a NaN; a usual mistake that gives the same
results; a case that passes in another setting; what the lab's mistakes.c observes; inputs that are
ignored, counted twice or used for the wrong result; the comparer's pattern.

A tiny case has little evidence, so if it shows no cause, a few later cases are searched too.

Only words change, so no score depends on this, and whatever fails here is left out.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace

from ..backends.simulator import SIMULATOR
from ..base.errors import NotGraded
from ..base.findings import NOTE, Finding
from ..model.evidence import Cause, Run
from ..model.judge import has_right_output
from .example import is_small, with_example
from .input_effects import misused_inputs
from .trials import Subject, Trial, is_telling, unexplained
from .usual_mistakes import Mistakes, mistakes_program, usual_mistake

TROUBLE = (NotGraded, OSError, ValueError, KeyError)

MOST_FOR_OPENCL = 128  # elements, since each run builds the kernel anew
MOST_CASES = 4  # that are searched for one answer

BY_HAND = (
    "Work out the first wrong result by hand, and follow your code for it: where does each value "
    "come from, and what is done with it?"
)

LEFT_OVER = (
    "The results are right without the earlier call, so something is left over from it. Does a "
    "static, __device__ or __constant__ variable keep its value, or a scratch array its size?"
)
# What it shows if a case passes without one of these names.
SETTINGS = {
    "backwards": (
        "The results are right with the blocks and the atomics in the usual order, so they depend "
        "on that order, which a GPU does not promise. What atomicAdd returns depends on it too."
    ),
    **dict.fromkeys(("again", "earlier", "moved", "resized", "twice"), LEFT_OVER),
}


def _origin_of_not_number(subject: Subject, run: Run) -> list[Finding]:
    """The note of common/sim/runtime/checks/not_numbers.c."""
    known = {(finding.line, finding.message) for finding in run.findings}
    with subject.tried(run.case, {"LAB_NOT_NUMBERS": "1"}) as trial:
        notes = [f for f in trial.run.findings if f.kind == NOTE and f.line and not f.rule]
        new = [note for note in notes if (note.line, note.message) not in known]
    return [replace(note, case=run.case.text, backend=run.stage) for note in new[:1]]


def _usual_mistake(subject: Subject, trial: Trial) -> str:
    program = mistakes_program(subject.stage)
    return usual_mistake(subject, Mistakes(subject.stage, program), trial) if program else ""


def _setting(subject: Subject, trial: Trial) -> str:
    case = trial.run.case
    for name in [name for name in SETTINGS if name in case.values]:
        plain = replace(case, pairs=tuple(pair for pair in case.pairs if pair[0] != name))
        with subject.tried(plain) as other:
            if has_right_output(other.run):
                return SETTINGS[name]
    return ""


def _observation(subject: Subject, trial: Trial) -> str:
    program = mistakes_program(subject.stage)
    return "".join(Mistakes(subject.stage, program).observations(trial)[:1]) if program else ""


def _misused_inputs(subject: Subject, trial: Trial) -> str:
    """The search takes many runs, and needs results that are the same in each."""
    comparison, stage = trial.run.comparison, subject.stage
    is_long = any(array["count"] > MOST_FOR_OPENCL for array in trial.inputs)
    is_slow = stage.on_gpu or (stage.lab.is_opencl and is_long)
    is_shown = trial.run.case.tier in ("small", "medium")
    has_numbers = comparison and not (comparison.has_unwritten or comparison.has_not_numbers)
    return misused_inputs(subject, trial) if has_numbers and is_shown and not is_slow else ""


def _tried(search: Callable[[Subject, Trial], str], subject: Subject, trial: Trial) -> str:
    with suppress(*TROUBLE):
        return search(subject, trial)
    return ""


def _other_evidence(
    subject: Subject, trial: Trial, observation: str, pattern: str
) -> tuple[Cause, str]:
    """An observation knows the lab, and so says more than the pattern."""
    if setting := _tried(_setting, subject, trial):
        return Cause.TRACED, f"{setting} {observation}".strip()
    inputs = _tried(_misused_inputs, subject, trial)
    cause = Cause.TRACED if observation or inputs else Cause.UNKNOWN
    return cause, f"{observation or pattern} {inputs}".strip()


def _with_inputs(subject: Subject, trial: Trial, difference: Finding, observation: str) -> Finding:
    """Some mistakes do not show with small numbers. The case's own are shown then. An observation
    quotes values, so it must be about the inputs that are shown."""
    with subject.tried(trial.run.case.with_values(small_numbers=1)) as simple:
        if simple.inputs == trial.inputs or not unexplained(simple.run):
            return with_example(subject, trial, difference)
        if observation:
            if not (seen := _tried(_observation, subject, simple)):
                return with_example(subject, trial, difference)
            difference = replace(difference, advice=difference.advice.replace(observation, seen))
        shown = with_example(subject, simple, difference)
    return replace(shown, details=["With simpler inputs:", *shown.details])


def _can_explain(run: Run) -> bool:
    return bool(run.comparison and run.comparison.difference) and is_telling(run)


def is_worth_explaining(run: Run, earlier: Sequence[Run]) -> bool:
    """A report shows the wrong results of one case: the first of those that say the most."""
    tried = [other for other in earlier if other.is_spoilt == run.is_spoilt and _can_explain(other)]
    if not (tried and _can_explain(run)):
        return _can_explain(run)
    is_open = all(other.cause == Cause.UNKNOWN for other in tried) and not run.is_spoilt
    return is_open and len(tried) < MOST_CASES and run.case.tier == "small"


def _with_race_explained(subject: Subject, run: Run) -> Run:
    """A wrong formula for an index shows first as a race."""
    with suppress(*TROUBLE), subject.tried(run.case) as trial:
        if words := _usual_mistake(subject, trial):
            race = next(finding for finding in run.findings if finding.kind == "race")
            named = replace(race, advice=f"{words} {race.advice}")
            findings = [named if finding is race else finding for finding in run.findings]
            return replace(run, findings=findings, cause=Cause.NAMED)
    return run


def with_cause(subject: Subject, run: Run) -> Run:
    comparison, difference, lab = run.comparison, unexplained(run), subject.stage.lab
    if not (comparison and _can_explain(run) and run.case.is_quick):
        return run
    if not difference:
        return _with_race_explained(subject, run)
    notes: list[Finding] = []
    with suppress(*TROUBLE), subject.tried(run.case.with_values(small_numbers=0)) as trial:
        trial = replace(trial, run=replace(trial.run, case=run.case))
        if comparison.has_not_numbers and run.stage == SIMULATOR:
            notes = _origin_of_not_number(subject, run)
        cause, advice = Cause.NAMED, _tried(_usual_mistake, subject, trial)
        observation = "" if advice else _tried(_observation, subject, trial)
        if not advice:
            pattern = "" if notes else difference.advice
            cause, advice = _other_evidence(subject, trial, observation, pattern)
        difference = replace(difference, advice=advice or ("" if notes or lab.printed else BY_HAND))
        run = replace(run, cause=max(cause, Cause.TRACED) if notes else cause)
        # A graphics lab has inputs that are in no buffer.
        if is_small(trial) and not lab.needs_gl:
            difference = _with_inputs(subject, trial, difference, observation)
    comparison = replace(comparison, difference=difference)
    return replace(run, findings=[*run.findings, *notes], comparison=comparison)
