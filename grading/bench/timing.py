"""Times a lab on the GPU. It builds the lab's benchmark with each version, runs it, and sorts what
was measured into one table for each problem. A version whose results are wrong gets no time."""

from __future__ import annotations

import json
import re
import shutil
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

from ..backends.gpu import GpuInfo, chosen_gpu
from ..backends.nvcc import NvccRecipe, on_gpu
from ..backends.opencl.devices import working_device
from ..backends.opencl.stages import FLAGS
from ..backends.plan import gpu_for
from ..backends.stage import Extras
from ..base import process
from ..base.errors import NotGraded, Rejected
from ..base.files import COMMON, scratch_folder
from ..base.process import Command
from ..base.terminal import printable
from ..engine.build_answer import build
from ..model.answers import SOLUTION, Answer
from ..model.context import Context
from ..model.labs import Lab
from .versions import CPU, HOPPER_CAPABILITY, SOURCE, Version

SHARED = ("measure", "arrays", "ceilings")
# A benchmark that includes one of these headers is linked with its library.
LIBRARIES = {b"cublas_v2.h": "-lcublas", b"cusparse.h": "-lcusparse"}
LIMITS = process.Limits(seconds=60, memory=8192 * process.MIB)


@dataclass(frozen=True)
class Measurement:
    """A line that common/bench/measure.cu wrote."""

    problem: str
    unit: str
    what: str  # version, library or ceiling
    name: str
    rate: float
    wrong: int  # of the `count` results
    count: int
    work: float = 0  # of one call

    @property
    def microseconds(self) -> float:
        return self.work / self.rate / 1000


class Stopped(Exception):
    """A benchmark's program did not come to its end. The text says how."""


def find_gpu(context: Context) -> GpuInfo | None:
    """Says why, if there is none to use."""
    gpu, why_not = chosen_gpu(context)
    if not gpu:
        print(f"Nothing is timed. {why_not}")
        print("Estimates follow instead, which `make profile` explains.\n")
    return gpu


def libraries_of(source: Path) -> list[str]:
    """Also through the headers in common/bench/."""
    flags = []
    for name in re.findall(rb'#include [<"](?:bench/)?([\w.]+)', source.read_bytes()):
        if name in LIBRARIES:
            flags.append(LIBRARIES[name])
        elif (header := COMMON / "bench" / name.decode()).is_file():
            flags += libraries_of(header)
    return flags


class BenchRecipe(NvccRecipe):
    """Links an answer with the lab's benchmark in place of its harness. An OpenCL answer's calls go
    straight to OpenCL, without the grader's recorder."""

    def __init__(self, context: Context, lab: Lab, gpu: GpuInfo) -> None:
        self.libraries = libraries_of(lab.folder / SOURCE) + ["-lOpenCL"] * lab.is_opencl
        super().__init__(lab, gpu.capability, Extras("-bench", (), self.libraries))
        if gpu.capability == HOPPER_CAPABILITY:  # with the instructions that no later GPU has
            self.target = "-gencode=arch=compute_90a,code=sm_90a"
        sources = [f"labs/{lab.name}/bench", *(f"common/bench/{name}" for name in SHARED)]
        self.parts = [f"bench/{gpu.capability}/{source}.o" for source in sources]
        self.parts += ["common/opencl/devices.o"] * lab.is_opencl
        self.reference += "-opencl" * lab.is_opencl
        self._context = context

    def steps(self, parts: list[Path], includes: list[str]) -> list[Command]:
        usual = super().steps(parts, includes)
        if not self._lab.is_opencl:
            return usual
        cc = self._context.toolchain.cc
        return [
            [cc, *FLAGS, "-O2", *includes, "-c", self._lab.files[0], "-o", "answer.o"],
            [cc, "-c", COMMON / "opencl/kernel_source.S", "-o", "kernel.o"],
            [*usual[-1], "kernel.o"],
        ]


class Bench:
    def __init__(self, context: Context, lab: Lab, gpu: GpuInfo) -> None:
        self.context, self.lab, self._gpu = context, lab, gpu
        self.recipe = BenchRecipe(context, lab, gpu)
        self._stage = replace(on_gpu(context, lab, gpu), recipe=self.recipe)
        self.cpu_parts = [*self.recipe.parts, f"labs/{lab.name}/cpu.o"]

    def require(self) -> None:
        """Raises NotGraded if this GPU cannot run the lab."""
        gpu_for(self.context, self.lab)
        if self.lab.is_opencl:
            working_device(self.context, "gpu")

    def program(self, answer: Answer) -> Path:
        return build(self._stage, answer).program

    def cpu_program(self) -> Path:
        """Also times the baseline. That it builds shows that the toolkit has what the lab needs."""
        folder = self.context.scratch / f"bench-{self.lab.name}"
        if (folder / "program").is_file():
            return folder / "program"
        folder.mkdir(exist_ok=True)
        try:
            parts = self.context.toolchain.need(*self.cpu_parts)
        except NotGraded as problem:
            if missing := re.search(r"([\w/]*cub[\w/]*\.(?:cuh|h)): No such file", str(problem)):
                raise NotGraded(
                    f"The benchmark needs {missing[1]}, which this CUDA Toolkit lacks. "
                    "Install the whole toolkit, version 12.8 or later."
                ) from None
            raise
        # nvcc hands its arguments to a shell, so they hold none of the user's characters.
        names = [f"{i}.o" for i in range(len(parts))]
        for name, part in zip(names, parts):
            shutil.copyfile(part, folder / name)
        link = ["nvcc", f"-arch=sm_{self._gpu.capability}", "-o", "program", *names]
        linked = self._stage.execute([*link, *self.recipe.libraries], folder, LIMITS)
        if not linked.ok:
            raise NotGraded(f"The benchmark did not link: {printable(linked.text.strip())}")
        return folder / "program"

    def measure(self, program: Path, role: str) -> list[Measurement]:
        with self._stage.turn(), scratch_folder() as folder:
            ran = self._stage.execute([program, role], folder, LIMITS, readable=[program])
            if ran.exceeded:
                raise Stopped(f"it passed the benchmark's limit on {ran.exceeded}")
            if ran.ok:
                with suppress(OSError, ValueError, TypeError):
                    lines = (folder / "measured").read_text(encoding="utf-8").splitlines()
                    return [Measurement(**json.loads(line)) for line in lines]
        said = ran.stderr.decode(errors="replace").strip().rpartition("\n")[2]
        raise Stopped(f"it stopped: {printable(said) or f'status {ran.status}'}")


def build_together(benches: list[Bench]) -> None:
    """One make uses all cores. A lab that fails here fails again, with its reason, in its turn."""
    targets = [part for bench in benches for part in bench.cpu_parts]
    targets += [bench.recipe.reference for bench in benches]
    with suppress(NotGraded):
        benches[0].context.toolchain.need(*dict.fromkeys(targets), "compare")


@dataclass
class Rates:
    lab: str
    problem: str
    unit: str
    rates: dict[str, float] = field(default_factory=dict)  # by name, in the order shown
    baseline: str = SOLUTION  # or the name of what the benchmark compares with
    ceiling: Measurement | None = None
    cpu_problem: str = ""  # it is smaller
    estimates: dict[str, float] = field(default_factory=dict)  # the profiler's rates, by name


def measurements_of(bench: Bench, version: Version) -> list[Measurement]:
    """Empty unless every problem came out right."""
    if not version.answer:
        return []
    try:
        measurements = bench.measure(bench.program(version.answer), "version")
    except Rejected as rejection:
        version.fail(f"it does not build with nvcc: {rejection}")
    except Stopped as problem:
        version.fail(str(problem))
    else:
        if wrong := next((measurement for measurement in measurements if measurement.wrong), None):
            version.fail(f"{wrong.wrong} of {wrong.count} results are wrong, for {wrong.problem}")
        elif not measurements:
            version.fail("it left the program early")
    return measurements if version.answer else []


def time_lab(bench: Bench, versions: list[Version]) -> list[Rates]:
    """A version that turns out to be unfit is marked so."""
    bench.require()
    program = bench.cpu_program()
    try:
        peers, on_cpu = bench.measure(program, "library"), bench.measure(program, "cpu")
    except Stopped as problem:
        raise NotGraded(f"The benchmark fails without any answer in it: {problem}") from None
    if any(measurement.wrong for measurement in on_cpu):
        raise NotGraded("The benchmark's baseline and the lab's CPU version disagree.")

    tables: dict[str, Rates] = {}

    def table_of(measurement: Measurement) -> Rates:
        new = Rates(bench.lab.name, measurement.problem, measurement.unit)
        return tables.setdefault(measurement.problem, new)

    for version in versions:
        for measurement in measurements_of(bench, version):
            table_of(measurement).rates[version.name] = measurement.rate
    for measurement in peers:
        table = table_of(measurement)
        if measurement.what == "ceiling":
            table.ceiling = measurement
        else:
            table.rates[measurement.name], table.baseline = measurement.rate, measurement.name
    for table, measurement in zip(list(tables.values()) or list(map(table_of, on_cpu)), on_cpu):
        table.rates[CPU], table.cpu_problem = measurement.rate, measurement.problem
    return list(tables.values())
