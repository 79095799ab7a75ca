"""Which version of each lab runs the model, and the program that is linked from them.

An answer is used if it has passed. Otherwise the lab's CPU version is, or in lab 38 no graph.
"""

from __future__ import annotations

import shutil
import sys
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from ..backends.gpu import GpuInfo
from ..backends.nvcc import on_gpu
from ..backends.simulator import link_step, unchecked_simulator
from ..backends.stage import Recipe, Stage
from ..base import process
from ..base.errors import NotGraded, Refusal, Rejected
from ..base.files import COMMON, LABS, shown
from ..base.process import Command
from ..base.terminal import printable
from ..engine.build_answer import COMPILE_LIMITS, build
from ..engine.grade_answer import grade_answer
from ..model.answers import Answer, is_untouched, load_answer, shipped_versions, tuned_answer
from ..model.context import Context
from ..model.labs import MODEL_LABS, Course, Lab, short_name
from ..study.progress import note_verdict, read_record

MATVEC, *_, QUANTIZATION, GRAPHS = MODEL_LABS
ENGINE = COMMON / "chat/engine.cu"


@dataclass(frozen=True)
class Part:
    name: str  # of its lab
    answer: Answer | None  # one that has passed
    why_not: str = ""

    @property
    def is_on_cpu(self) -> bool:
        return not self.answer and self.name != GRAPHS

    @property
    def words(self) -> str:
        if self.answer:
            return f"yours, from {', '.join(self.answer.paths.values())}"
        return f"{'the CPU version' if self.is_on_cpu else 'no graph'}: {self.why_not}"


def _is_known_to_pass(lab: Lab, answer: Answer) -> bool:
    """The workbook's tests grade the versions that come with it."""
    passed = [version.digest for version in shipped_versions(lab).values()]
    with suppress(Refusal):  # without its record, the answer is graded again
        passed += read_record(lab.folder).passed
    return answer.digest in passed


def _choose(context: Context, name: str, submission: Path, is_tuned: bool) -> Part:
    if name not in context.course.lab_folders:
        return Part(name, None, "this handout does not have the lab")
    lab = context.course.load_lab(name)
    try:
        answer = (tuned_answer(lab) if is_tuned else None) or load_answer(submission, lab)
    except Rejected as rejection:
        return Part(name, None, printable(str(rejection)))
    if is_untouched(answer, lab):
        return Part(name, None, "you have not started the lab")
    if _is_known_to_pass(lab, answer):
        return Part(name, answer)
    print(f"Grading {name}, to see whether it can be used.", file=sys.stderr)
    result = grade_answer(context, lab, answer)
    if submission == LABS:
        note_verdict(context.course, result)
    if result.status == "passed":
        return Part(name, answer)
    verdict = "has not passed" if result.status == "failed" else "could not be graded"
    return Part(name, None, f"yours {verdict}; `make grade LAB={short_name(name)}` says why")


def choose_parts(context: Context, submission: Path, int8: bool, is_tuned: bool) -> list[Part]:
    """With 8-bit weights, lab 37 does the work of lab 32."""
    names = [name for name in MODEL_LABS if name != (MATVEC if int8 else QUANTIZATION)]
    return [_choose(context, name, submission, is_tuned) for name in names]


# ---- Building ----


class ObjectRecipe(Recipe):
    """Compiles as the usual recipe does, but its `program` is an object with only `names`."""

    def __init__(self, stage: Stage, names: Sequence[str]) -> None:
        self._usual, self._names = stage.recipe, names
        self._prefix = f"lab{short_name(stage.lab.name)}_"
        self.variant, self.reference = f"{stage.recipe.variant}-object", "compare"
        self.parts = [] if stage.on_gpu else ["rewrite"]

    def steps(self, parts: list[Path], includes: list[str]) -> list[Command]:
        script = COMMON / "chat/keep_apart.sh"
        keep_apart: Command = ["sh", script, "answer.o", "program", self._prefix, *self._names]
        return [self._usual.steps(parts, includes)[0], keep_apart]


def _stage(context: Context, lab: Lab, gpu: GpuInfo | None, names: Sequence[str]) -> Stage:
    stage = on_gpu(context, lab, gpu) if gpu else unchecked_simulator(context, lab)
    return replace(stage, recipe=ObjectRecipe(stage, names))


def _object(stage: Stage, answer: Answer) -> Path:
    try:
        return build(stage, answer).program
    except Rejected as rejection:
        files = ", ".join(answer.paths.values())
        raise NotGraded(f"{files} does not build for the {stage.name}: {rejection}") from None


def first_model_lab(course: Course) -> Lab:
    for name in MODEL_LABS:
        if name in course.lab_folders:
            return course.load_lab(name)
    raise Refusal("`make chat` needs one of labs 32 to 38, and this handout has none of them.")


def link_engine(context: Context, parts: list[Part], gpu: GpuInfo | None, folder: Path) -> Stage:
    """Makes `program` in the folder, and returns the stage that can run it."""
    answers = {part.name: part.answer for part in parts if part.answer}
    jobs = [
        (_stage(context, context.course.load_lab(name), gpu, MODEL_LABS[name]), answer)
        for name, answer in answers.items()
    ]
    # The engine is built as an answer is. It is our own code, so it needs no sandbox.
    own_lab = replace(first_model_lab(context.course), folder=ENGINE.parent, files=(ENGINE.name,))
    unconfined = context.changed()
    unconfined.sandbox = None
    engine = Answer("chat", {ENGINE.name: ENGINE.read_bytes()}, {ENGINE.name: shown(ENGINE)})
    jobs.append((_stage(unconfined, own_lab, gpu, ["main"]), engine))

    on_cpu = [f"labs/{name}/cpu.o" for name in MODEL_LABS if name not in (*answers, GRAPHS)]
    helpers = context.toolchain.need(*on_cpu, *([] if gpu else ["libsim.a"]))
    with ThreadPoolExecutor(process.cores()) as pool:
        objects = list(pool.map(lambda job: _object(*job), jobs))

    # nvcc hands its arguments to a shell, so they hold none of the user's characters.
    files = {f"{i}{path.suffix or '.o'}": path for i, path in enumerate([*objects, *helpers])}
    for name, path in files.items():
        shutil.copyfile(path, folder / name)
    stage = replace(jobs[-1][0], context=context)
    link = link_step(context.toolchain, list(files))
    if gpu:
        link = ["nvcc", f"-arch=sm_{gpu.capability}", "-Xcompiler", "-no-pie", "-o", "program"]
        link = [*link, *files]
    linked = stage.execute(link, folder, COMPILE_LIMITS)
    if not linked.ok:
        raise NotGraded(f"The labs could not be linked together: {printable(linked.text.strip())}")
    return stage
