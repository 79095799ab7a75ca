"""Train a small network in PyTorch, with your kernels from labs 33 and 39."""

from __future__ import annotations

import os
import subprocess
import sys
from pathlib import Path

from ..backends.gpu import chosen_gpu
from ..base.errors import Refusal, Rejected
from ..base.files import COMMON, scratch_folder, shown
from ..base.options import Options
from ..base.packages import python_with
from ..base.process import Command
from ..model import context as contexts
from ..model.answers import is_untouched, load_answer
from ..model.context import open_context, submission_folder
from ..model.labs import Course, Lab, short_name
from . import simcc

OPTIONS = {name: contexts.OPTIONS[name] for name in ("SUBMISSION", "BACKEND", "SANDBOX")}

FORWARD, BACKWARD = "33-rmsnorm", "39-backward"
FUNCTIONS = {FORWARD: "add_rmsnorm", BACKWARD: "add_rmsnorm_backward"}


def _sources(course: Course, submission: Path) -> list[tuple[Lab, str]]:
    """The file of each lab that has been started. The script can do without lab 33."""
    if BACKWARD not in course.lab_folders:
        raise Refusal("`make train` needs lab 39, which this handout does not have.")
    sources = []
    for lab in (course.load_lab(name) for name in FUNCTIONS if name in course.lab_folders):
        try:
            answer = load_answer(submission, lab)
        except Rejected as rejection:
            raise Refusal(f"{lab.name}: {rejection}") from None
        if not is_untouched(answer, lab):
            sources.append((lab, answer.paths["lab.cu"]))
        elif lab.name == BACKWARD:
            raise Refusal(f"Fill in the TODOs of {answer.paths['lab.cu']} first.")
    return sources


def _build(compiler: Command, sources: list[tuple[Lab, str]], folder: Path) -> Path:
    """nvcc and simcc take the same options, and show their own errors. nvcc hands its arguments to
    a shell, so the paths are relative: they then hold none of the characters of a user's folder."""
    here = Path(os.path.relpath(folder))
    for lab, source in sources:
        flags = ["-c", "-Xcompiler", "-fPIC", f"-I{shown(lab.folder)}", f"-I{shown(COMMON)}"]
        subprocess.run([*compiler, *flags, source, "-o", here / "answer.o"], check=True)
        names = ["answer.o", f"{lab.name}.o", f"lab{short_name(lab.name)}_", FUNCTIONS[lab.name]]
        subprocess.run(["sh", COMMON / "chat/keep_apart.sh", *names], cwd=folder, check=True)
    objects = [here / f"{lab.name}.o" for lab, _ in sources]
    subprocess.run([*compiler, "-shared", *objects, "-o", here / "kernels.so"], check=True)
    return folder / "kernels.so"


def main(options: Options) -> int:
    with open_context(options) as context, scratch_folder() as folder:
        if context.sandbox:
            raise Refusal(
                "These answers would run inside Python, with your rights and with no sandbox. If "
                "you trust them, add SANDBOX=off."
            )
        sources = _sources(context.course, submission_folder(options))
        gpu, why_not = chosen_gpu(context)
        files = " and ".join(source for _, source in sources)
        where = f"Building {files} for the {gpu.name if gpu else 'simulator'}."
        print(f"{why_not} {where}".lstrip(), file=sys.stderr)
        if len(sources) == 1:
            print("Without your lab 33, PyTorch does the forward pass.", file=sys.stderr)
        compiler: Command = ["nvcc", f"-arch=sm_{gpu.capability}"] if gpu else [simcc.install()]
        try:
            library = _build(compiler, sources, folder)
        except subprocess.CalledProcessError:
            return 1
        script = context.course.lab_folders[BACKWARD] / "train.py"
        python: Command = [python_with("train"), "-W", "ignore:Failed to initialize NumPy"]
        return subprocess.call([*python, script, library, "cuda" if gpu else "cpu"])
