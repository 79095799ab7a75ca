"""What does not build: mistakes that nvcc refuses too, and features that the simulator lacks.

In each program `//!` marks the line that the message must name.
"""

import os
import re
import tempfile
import unittest
from pathlib import Path

from tests.sim import support

KERNEL = "__global__ void k(int *a, int n)"

# Words of the message, and the program.
MISTAKES = [
    ("not a kernel", "void k() {}\nint main() { k<<<1, 1>>>(); } //!"),
    ("not __device__", "__device__ void k() {}\nint main() { k<<<1, 1>>>(); } //!"),
    ("launched, not called", "__global__ void add() {}\nint main() { add(); } //!"),
    ("launched, not", "template <int> __global__ void k() {}\nint main() { k<1>(); } //!"),
    ("must return void", "__global__ int k() { return 1; } //!"),
    ("three brackets", "__global__ void k() {}\nint main() { k<<<1, 1>>>; } //!"),
    ("three brackets", "__global__ void k() {}\nint main() { k<<<1, 1>>(); } //!"),
    ("three brackets", "__global__ void k() {}\nint main() { k<<1, 1>>(); } //!"),
    ("host function", f"int twice(int x);\n{KERNEL} {{\n*a = 2 * twice(n); //!\n}}"),
    ("host function", f"int count(int);\n#include <vector>\n{KERNEL} {{ *a = count(n); }} //!"),
    ("host function", f"int power(int);\n{KERNEL} {{ int x = 0, y = n * power(x); }} //!"),
    ("host function", f"constexpr int f(int x) {{ return x; }}\n{KERNEL} {{ *a = f(n); }} //!"),
    ("65536", "__constant__ int a[9000];\nnamespace n { __constant__ int b[7385]; } //!"),
    ("32764", "struct Big { int v[8191]; };\n__global__ void k(Big big, int n) {} //!"),
    ("only on the host", f"{KERNEL} {{ *a = rand(); }} //!"),
    ("Use printf", f"#include <iostream>\n{KERNEL} {{ std::cout << n; }} //!"),
    ("Use printf", f'{KERNEL} {{ puts("hello"); }} //!'),
    ("only on the host", f"#include <algorithm>\n{KERNEL} {{ *a = std::min(n, 1); }} //!"),
    ("only on the host", f"{KERNEL} {{ cudaDeviceSynchronize(); }} //!"),
    ("__device__ function", "__device__ int f() { return 1; }\nint main() { return f(); } //!"),
    ("only on the device", "void k(int *a) {\na[threadIdx.x] = 1; //!\n}\nint main() { k(0); }"),
    ("only on the device", "int main() { __syncthreads(); } //!"),
    ("host variable", f"int scale = 2;\n{KERNEL} {{ *a = n * scale; }} //!"),
    ("host variable", f"static int x, *y;\n{KERNEL} {{ y[0] = n; }} //!"),
    ("host variable", f"const int powers[] = {{1, 10}};\n{KERNEL} {{ *a = powers[n]; }} //!"),
    ("host variable", f"constexpr int tens[] = {{1, 10}};\n{KERNEL} {{ *a = tens[n]; }} //!"),
    ("initializer", f"{KERNEL} {{ __shared__ int sum = 0; *a = sum; }} //!"),
    ("initializer", f"{KERNEL} {{ __shared__ int bins[4] = {{0}}; *a = bins[n]; }} //!"),
    ("must be a constant", f"{KERNEL} {{ __shared__ int s[n]; }} //!"),
    ("must be a constant", f"{KERNEL} {{ __shared__ int s[2][blockDim.x]; }} //!"),
    ("variable length", f"{KERNEL} {{ int m = n;\n__shared__ int s[m]; //!\n}}"),
    ("variable length", f"{KERNEL} {{ int digits[n]; *a = digits[0] = 1; }} //!"),
    ("needs a size", f"{KERNEL} {{ __shared__ int s[]; *a = s[0]; }} //!"),
    ("declare it in a kernel", "int main() { __shared__ int s[4]; } //!"),
    ("outside any function", f"{KERNEL} {{ __constant__ int c[4]; }} //!"),
    ("__shfl_down_sync", f"{KERNEL} {{ *a = __shfl_down(n, 1); }} //!"),
    ("atomicMax", "__global__ void k(float *a) { atomicMax(a, 1.0f); } //!"),
    ("cudaMemCpy", "int main() { cudaMemCpy(0, 0, 0, cudaMemcpyDefault); } //!"),
    ("__syncthread", f"{KERNEL} {{ __syncthread(); }} //!"),
    ("expected", f"{KERNEL} {{ *a = (n * sizeof); }} //!"),
    ("threadIDx", f"{KERNEL} {{ *a = threadIDx.x; }} //!"),
    ("cuda/runtime.h", "#include <cuda/runtime.h> //!"),
    ("CU_CHECK", "#include <cuda.h>\nint main() { CU_CHECK(0); } //!"),
    ("cuda_runtim.h", "\n#include <cuda_runtim.h> //!"),
    ("expected", f"{KERNEL} {{}}\nint main() {{\nk<<<1, 1>>>(0, 1) //!\nreturn 0; }}"),
    ("argument", f"{KERNEL} {{}}\nint main() {{\nk<<<1,\n1>>>(0); //!\n}}"),
]

# The name in the message, and the program.
LACKING = [
    ("cudaLaunchCooperativeKernel", "int main() {\ncudaLaunchCooperativeKernel(0); //!\n}"),
    (
        "this_cluster",
        f"#include <cooperative_groups.h>\n{KERNEL} {{ cooperative_groups::this_cluster(); }} //!",
    ),
    ("thrust/device_vector.h", "#include <thrust/device_vector.h> //!"),
    ("cublas_v2.h", '#include "cublas_v2.h" //!'),
    ("cuda_fp8.h", "#include <cuda_fp8.h> //!"),
    ("cudaTextureObject_t", "\n__global__ void k(cudaTextureObject_t t) {} //!"),
    ("cudaGraphCreate", "int main() {\ncudaGraphCreate(0, unknown); //!\n}"),
    ("cuInit", "#include <cuda.h>\nint main() { cuInit(0); } //!"),
    ("cudaDeviceGetP2PAttribute", "int main() { cudaDeviceGetP2PAttribute(0, 0, 0, 1); } //!"),
    ("__vadd4", f"template <class T> {KERNEL} {{ *a = __vadd4(n, n); }} //!"),
    ("inline PTX", f'{KERNEL} {{ asm volatile("mov.u32 %0, %%laneid;" : "=r"(n)); }} //!'),
    ("launches from a kernel", f"{KERNEL} {{ if (n) k<<<1, 1>>>(a, n - 1); }} //!"),
    ("a declaration that", "#ifdef __CUDA_ARCH__\nconst int side = 1; //!\n#endif\nint x;"),
    ("tex1Dfetch", f"texture<int> t;\n{KERNEL} {{ *a = tex1Dfetch(t, 0); }} //!"),
    ("tex2D", f"{KERNEL} {{ *a = tex2D<int>(n, 0, 0); }} //!"),
    ("erfinvf", f"{KERNEL} {{ *a = erfinvf(n); }} //!"),
    (
        "(a barrier in two steps). Use",
        f"#include <cooperative_groups.h>\n{KERNEL} {{\n"
        "cooperative_groups::this_thread_block().barrier_arrive(); //!\n}",
    ),
    ("nested more than 1,024 deep", f"{KERNEL} {{ *a = {'(' * 100_000}n{')' * 100_000}; }} //!"),
]


def marked_line(text):
    return text[: text.index("//!")].count("\n") + 1


class Refusals(unittest.TestCase):
    def check(self, programs, status, label, cxx=support.CXX):
        for words, text in programs:
            with self.subTest(text[:200]):
                outcome = support.compile_text(text, cxx)
                place = rf"program\.cu:{marked_line(text)}:(\d+:)? {label}: "
                self.assertRegex(outcome.stderr, f"{place}.*{re.escape(words)}")
                self.assertEqual(outcome.status, status, outcome.stderr)

    def test_mistakes_are_build_errors(self):
        self.check(MISTAKES, 1, "(fatal )?error")

    def test_what_just_fits_builds_and_a_second_dynamic_array_gets_a_warning(self):
        text = """__constant__ int a[9000];
            namespace n { namespace { __constant__ int b[7384]; } }
            struct Big { int v[8190]; };
            __global__ void k(Big big, int n) { extern __shared__ int only[]; only[0] = n; }
            __global__ void two() {
                extern __shared__ int low[];
                extern __shared__ int high[]; //!
                low[0] = high[1];
            }"""
        self.check([("'low' and 'high' are the same memory", text)], 0, "warning")
        self.assertEqual(support.compile_text(text).stderr.count("warning"), 1)

    def test_lacking_features_are_named(self):
        self.check(LACKING, 3, "unsupported")

    def test_lacking_features_are_named_from_clangs_messages(self):
        self.check(LACKING[:8:2], 3, "unsupported", support.need("clang++"))

    def test_an_installed_toolkit_header_that_does_not_compile_is_no_mistake(self):
        with tempfile.TemporaryDirectory() as folder:
            include = Path(folder, "cuda/include")
            include.mkdir(parents=True)
            (include / "cublas_v2.h").write_text('#include "inner.h"\n')
            (include / "inner.h").write_text("struct dim3 {};\n")
            source = Path(folder, "a.cu")
            source.write_text("\n#include <cublas_v2.h>\n")
            outcome = support.compile_file(source, f"{source}.o", flags=["-isystem", include])
        self.assertIn(f"{source}:2: unsupported: cublas_v2.h", outcome.stderr)
        self.assertEqual(outcome.status, 3)

    def test_every_call_of_the_real_runtime_is_declared_or_listed_as_lacking(self):
        listed = support.execute([support.need("nvcc"), "-M", "-x", "cu", os.devnull]).stdout
        toolkit = Path(re.search(r"\S+/cuda_runtime_api\.h", listed)[0])
        sim = support.ROOT / "common/sim"
        ours = "".join(path.read_text() for path in sim.glob("include/*.h"))
        real = set(re.findall(r"CUDARTAPI (cuda\w+)\(", toolkit.read_text(errors="replace")))
        self.assertIn("cudaMalloc", real)
        unknown = real - set(re.findall(r"\w+", ours))
        self.assertEqual(unknown, set())
