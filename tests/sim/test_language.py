"""Right programs build without warnings and run without findings, however they are written."""

import tempfile
import unittest
from pathlib import Path

from tests.sim import support

PROGRAMS = sorted(Path(__file__).with_name("language").glob("*.cu"))

SPACED_LAUNCH = """\
// 向量加法
__global__ void hello(int n)
{
#pragma unroll (4)
    for (int i = 0; i < n; i++) printf("%d", i); /* 打印 */
}
int main()
{
    hello << <1 >> > (3);
    cudaDeviceSynchronize();
}
"""


class Language(unittest.TestCase):
    def run_all(self, cxx):
        for program in PROGRAMS:
            with self.subTest(program.name):
                outcome = support.run_file(program, cxx, flags=["-Werror"])
                self.assertEqual((outcome.stdout, outcome.findings), ("ok\n", []), outcome.stderr)

    def test_with_gcc(self):
        self.run_all(support.need("g++"))

    def test_with_clang(self):
        self.run_all(support.need("clang++"))

    def test_files_as_editors_save_them(self):
        windows = SPACED_LAUNCH.replace("\n", "\r\n")
        for encoding in ("utf-8-sig", "gbk"):
            with self.subTest(encoding), tempfile.TemporaryDirectory() as folder:
                source = Path(folder, "实验 一.cu")
                source.write_bytes(windows.encode(encoding))
                self.assertEqual(support.run_file(source).stdout, "012")

    def test_messages_and_dependencies_name_the_students_files(self):
        for cxx in ("g++", "clang++"):
            with self.subTest(cxx), tempfile.TemporaryDirectory(prefix="作业 1") as folder:
                header, source = Path(folder, "kernels.cuh"), Path(folder, "lab.cu")
                header.write_text("\n__global__ int k();\n")
                source.write_text('#include "kernels.cuh"\n')
                outcome = support.compile_file(source, f"{source}.o", support.need(cxx))
                self.assertIn(f"{header}:2: error: the kernel 'k'", outcome.stderr)
                self.assertIn("kernels.cuh", Path(f"{source}.o.d").read_text())
                left = sorted(path.name for path in Path(folder).iterdir())
                self.assertEqual(left, ["kernels.cuh", "lab.cu", "lab.cu.o.d"])

    def test_the_toolkits_headers_on_cpath_do_not_replace_the_simulators(self):
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, "cuda_runtime.h").write_text("#error the real one\n")
            source = Path(folder, "lab.cu")
            source.write_text("#include <cuda_runtime.h>\n")
            command = ["sh", support.COMPILE, support.build("rewrite"), source, f"{source}.o"]
            outcome = support.execute(command, {"CPATH": folder})
        self.assertEqual((outcome.status, outcome.stderr), (0, ""))

    def test_an_overrun_of_a_shared_row_is_found(self):
        outcome = support.run_text("""
            __global__ void k() {
                __shared__ int tile[4][4];
                tile[0][threadIdx.x] = 1;
            }
            int main() { k<<<1, 5>>>(); cudaDeviceSynchronize(); }""")
        self.assertEqual([(f["kind"], f["line"]) for f in outcome.findings], [("out-of-bounds", 4)])

    def test_a_device_arrays_name_is_host_memory_in_a_launch(self):
        outcome = support.run_text("""
            __device__ int table[4];
            __global__ void k(int *a) { a[0] = 1; }
            int main() { k<<<1, 1>>>(table); cudaDeviceSynchronize(); }""")
        self.assertEqual(outcome.kinds[:1], ["wrong-memory"])
