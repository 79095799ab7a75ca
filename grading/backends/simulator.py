"""CUDA labs on the simulator."""

from __future__ import annotations

import os
from pathlib import Path

from ..files import COMMON
from ..helpers import Helpers
from .stage import Command, Stage


def simulator_steps(
    helpers: Helpers, source: str | Path, parts: list[Path], includes: list[str]
) -> list[Command]:
    """`parts` are the rewriter, and then whatever is linked."""
    rewriter, *linked = parts
    compile_script = ["env", f"CXX={helpers.cxx}", "sh", os.fspath(COMMON / "sim/compile.sh")]
    return [
        [*compile_script, rewriter, source, "answer.o", *includes],
        [helpers.cxx, "-no-pie", "-o", "program", "answer.o", *linked, "-lm"],
    ]


class Simulator(Stage):
    name = "simulator"
    variant = "sim"
    device = "this CPU"

    def shared_parts(self) -> list[str]:
        driver = f"labs/{self.lab.name}/main.o"
        return ["rewrite", driver, "common/backends/sim.o", "libdriver.a", "libsim.a"]

    def build_steps(self, parts: list[Path], includes: list[str]) -> list[Command]:
        return simulator_steps(self.context.helpers, self.lab.files[0], parts, includes)

    def reference(self) -> str:
        return super().reference() + ("-sim" if self.lab.runtime_reference else "")
