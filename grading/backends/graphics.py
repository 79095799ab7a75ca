"""The labs that need OpenGL: links it into their stages, and finds out where it works."""

from __future__ import annotations

import re
import shutil
from pathlib import Path

from .. import process
from ..context import Context
from ..files import BUILD, scratch_folder
from ..labs import Lab
from ..problems import NotGraded
from .nvcc import Gpu, Nvcc
from .stage import Plan, Stage

LIBRARIES = ["-lEGL", "-lOpenGL", "-lpng"]

# What gcc, clang and the linker say of a header or a library that is not installed.
MISSING = re.compile(r"([\w/]+\.h)(?:: No such file|' file not found)|cannot find (-l\w+)")

# What common/gl/canvas.c saves.
CANVAS = "canvas.png"


def graphics_plan(context: Context, plan: Plan) -> Plan:
    """The CUDA plan with OpenGL, less the stages that cannot have it here."""
    simulator, *others = plan.stages
    for stage in plan.stages:
        _link(stage, "offscreen", LIBRARIES)
    _probe(simulator)
    if not others:
        return plan
    try:
        _probe(others[-1])
    except NotGraded as problem:
        if context.backend == "gpu":
            raise NotGraded(f"{problem} BACKEND=sim grades without a GPU.") from None
        name = "GPU" if plan.main.on_card else "nvcc"
        return Plan([simulator], simulator, [*plan.unchecked, f"{name}: {problem}"])
    return plan


def use_window(stage: Stage) -> None:
    """Makes the stage animate in a window, for as long as the user likes."""
    _need(stage.context, "gl-probe-window", "WINDOW=1 needs GLFW", "libglfw3-dev")
    _link(stage, "window", ["-lglfw", *LIBRARIES])
    stage.variant += "-window"
    stage.slowdown = 10_000


def keep_picture(lab: Lab, folder: Path) -> Path | None:
    """Saves what a run in this folder has drawn, if it came that far."""
    if not (folder / CANVAS).is_file():
        return None
    BUILD.mkdir(exist_ok=True)
    return shutil.copyfile(folder / CANVAS, BUILD / f"{lab.name}.png")


def _link(stage: Stage, surface: str, libraries: list[str]) -> None:
    parts = ["common/gl/canvas.o", f"common/gl/{surface}.o"]
    if isinstance(stage, Nvcc):
        stage.extra_parts = [*parts, "common/gl/sharing_cuda.o"]
    else:
        stage.extra_parts = [*parts, "common/gl/sharing_sim.o", "libsimgl.a"]
    stage.libraries = libraries


def _need(context: Context, target: str, purpose: str, packages: str) -> Path:
    try:
        return context.helpers.need(target)[0]
    except NotGraded as problem:
        if not (missing := MISSING.search(str(problem))):
            raise
        raise NotGraded(
            f"{purpose}, and the compiler cannot find {missing[1] or missing[2]}. "
            f"Run `make setup`, or install {packages} (their names on Debian and Ubuntu)."
        ) from None


def _probe(stage: Stage) -> None:
    """Raises NotGraded unless a known-good program builds, and runs if the stage runs anything."""
    target = "gl-probe-cuda" if isinstance(stage, Nvcc) else "gl-probe-sim"

    def test() -> None:
        purpose = "The graphics labs need OpenGL, EGL and libpng"
        probe = _need(stage.context, target, purpose, "libegl-dev, libopengl-dev and libpng-dev")
        if isinstance(stage, Nvcc) and not isinstance(stage, Gpu):
            return
        with stage.turn(), scratch_folder() as folder:
            ran = stage.execute([probe, "seed=1"], folder, process.Limits(60))
        if not ran.ok:
            said = re.search(r"^machine: (.*)", ran.text, re.MULTILINE)
            words = ran.text.strip()[-300:] or f"status {ran.status}"
            raise NotGraded(said[1].strip() if said else f"OpenGL fails on this machine: {words}")

    stage.context.once(target, test)
