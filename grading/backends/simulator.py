"""CUDA labs on the simulator."""

from __future__ import annotations

import os
from collections.abc import Sequence
from pathlib import Path

from ..files import COMMON
from ..helpers import Helpers
from .stage import Command, Stage


def simulator_steps(
    helpers: Helpers,
    source: str | Path,
    parts: list[Path],
    includes: list[str],
    libraries: Sequence[str] = (),
) -> list[Command]:
    """`parts` are the rewriter, and then whatever is linked."""
    rewriter, *linked = parts
    compile_script = ["env", f"CXX={helpers.cxx}", "sh", os.fspath(COMMON / "sim/compile.sh")]
    return [
        [*compile_script, rewriter, source, "answer.o", *includes],
        [helpers.cxx, "-no-pie", "-o", "program", "answer.o", *linked, *libraries, "-lm"],
    ]


class Simulator(Stage):
    name = "simulator"
    variant = "sim"
    device = "this CPU"

    def shared_parts(self) -> list[str]:
        driver = f"labs/{self.lab.name}/main.o"
        backend = ["common/backends/sim.o", *self.extra_parts]
        return ["rewrite", driver, *backend, "libdriver.a", "libsim.a"]

    def build_steps(self, parts: list[Path], includes: list[str]) -> list[Command]:
        source = self.lab.files[0]
        return simulator_steps(self.context.helpers, source, parts, includes, self.libraries)

    def reference(self) -> str:
        return super().reference() + ("-sim" if self.lab.runtime_reference else "")
