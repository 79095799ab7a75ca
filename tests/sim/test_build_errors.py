"""What a failed build becomes: a mistake with its line, or a feature that is lacking."""

import pytest

from grading.base import process
from grading.base.errors import Rejected, Unsupported
from grading.diagnose.compiler_output import build_failure
from grading.model.answers import Answer
from tests.sim import support

WRONG_OPERATION = """#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
namespace cg = cooperative_groups;
template <class T> __device__ T largest(T x) {
    return cg::reduce(cg::tiled_partition<32>(cg::this_thread_block()), x, cg::greater<int>());
}
__global__ void k(float *x) { *x = largest(*x); }
"""


def failure(text, folder, compiler=support.CXX):
    (folder / "lab.cu").write_text(text)
    command = ["sh", support.COMPILE, support.build("rewrite"), "lab.cu", "lab.o"]
    if compiler == "nvcc":
        command = ["nvcc", "-ptx", "lab.cu"]
    finished = process.run(command, folder, process.Limits(120), {"CXX": support.need(compiler)})
    return build_failure(finished, Answer("", {"lab.cu": text.encode()}, {"lab.cu": "mine.cu"}))


@pytest.mark.parametrize("compiler", ["g++", "clang++", "nvcc"])
def test_an_error_in_a_headers_template_gets_the_line_that_uses_it(compiler, tmp_path):
    (finding,) = failure(WRONG_OPERATION, tmp_path, compiler).findings
    assert (finding.kind, finding.file, finding.line) == ("build-error", "lab.cu", 5)
    assert "type" in finding.message and "static" not in finding.message


@pytest.mark.parametrize(
    ("text", "library"),
    [
        ("#include <thrust/sort.h>", "Thrust"),
        ("#include <cub/cub.cuh>", "CUB"),
        ('#include "cublas_v2.h"', "cuBLAS"),
        ("#include <torch/extension.h>", "PyTorch"),
        ("#include <cuda/pipeline>", None),
        ("int main() { cudaMallocArray(); }", None),
    ],
)
def test_a_lacking_library_is_told_from_other_features(text, library, tmp_path):
    problem = failure(text, tmp_path)
    assert isinstance(problem, Unsupported)
    assert (problem.library, str(problem).split()[0]) == (library, "mine.cu:1:")


@pytest.mark.parametrize("compiler", ["g++", "clang++"])
def test_a_lacking_header_that_fails_inside_is_named(compiler, tmp_path, monkeypatch):
    toolkit = tmp_path / "include"
    (toolkit / "cuda").mkdir(parents=True)
    (toolkit / "cuda/pipeline").write_text("#include <details.h>\n")
    (toolkit / "details.h").write_text("#include <cuda/std/absent>\n")
    monkeypatch.setenv("CPATH", str(toolkit))
    problem = failure("\n#include <cuda/pipeline>\n", tmp_path, compiler)
    assert str(problem).startswith("mine.cu:2: the simulator lacks cuda/pipeline ")


def test_a_variable_with_a_lacking_name_excuses_no_mistake(tmp_path):
    problem = failure(
        "int main() { int __trap = 0, texture = 1; return __trap + missing; }", tmp_path
    )
    assert isinstance(problem, Rejected)
