"""The rewriter on seeded random sources: right ones, and damaged ones under ASan and UBSan."""

import random
import re
import tempfile
import unittest
from pathlib import Path

from tests.sim import support

TOKEN = re.compile(r'"[^"\n]*"|\w+|<<<|>>>|::|\.\.\.|[+<>=!]=|>>|<<|&&|\S')
GAPS = [" "] * 12 + ["\n", "\t", " /* k<<<1, 1>>>(); __shared__ */ ", ' // __global__ " {\n']

# Each adds `amount` to the shared variable or device memory that it declares, and gives it back.
STORAGE = [
    ("__shared__ int s;", "s"),
    ("static volatile __shared__ int t[2][3], *p, s[4];", "s[3]"),
    ("int __shared__ __align__(8) s[1 << 2][sizeof(int)];", "s[2][1]"),
    ("extern __shared__ int s[];", "s[1]"),
    ("static __device__ unsigned s[] = {1, 2};", "s[0]"),
]
HEADS = [
    ("__global__ void NAME", "NAME"),
    ("static void __global__ __launch_bounds__(32) NAME", "::NAME"),
    ("template <class T, int = 2> __global__ void NAME", "NAME<Pair<Pair<int>>>"),
    ("template <int N> __global__ void NAME", "(NAME<(4 > 2)>)"),
]
EXTRAS = [
    ("", ""),
    (", float = 1", ""),
    (", const int *__restrict__", ", 0"),
    (", int r[][2]", ", 0"),
]
SHAPES = ["1, 1, 8", "dim3(1, 1), 2 > 1, 64 >> 3, 0", "1 < 2 ? 1 : 2, {1, 1}, sizeof(Pair<long>)"]
STATEMENTS = [
    "LAUNCH;",
    "if (out) LAUNCH; else out = 0;",
    "do LAUNCH; while (0);",
    "[&] { LAUNCH; }();",
]


def generate(chance, count):
    """A program in which kernel i prints i and the line that it is on."""
    kernels, launches = ["template <class> struct Pair { long x; };"], []
    for index in range(count):
        head, callee = (text.replace("NAME", f"k{index}") for text in chance.choice(HEADS))
        declaration, place = chance.choice(STORAGE)
        parameter, argument = chance.choice(EXTRAS)
        kernels.append(
            f"{head}(int *out, int amount{parameter}) {{ {declaration} {place} = amount;"
            f' printf("%d %d\\n", (int){place}, __builtin_LINE()); }}'
        )
        launch = f"{callee}<<<{chance.choice(SHAPES)}>>>(out, {index}{argument})"
        launches.append(chance.choice(STATEMENTS).replace("LAUNCH", launch))
    main = f"int main() {{ int x, *out = &x; {' '.join(launches)} cudaDeviceSynchronize(); }}"
    return TOKEN.findall(" ".join([*kernels, main]))


def damage(chance, tokens):
    tokens = list(tokens)
    junk = ["'", '"', 'R"(', "\0", '\n# 1 "\n', '\n# 9 "h" 1 3\n', "\\", "operator", "namespace"]
    for _ in range(chance.choice([1, 2, 4, 30])):
        at = chance.randrange(len(tokens))
        # Damage that keeps the brackets paired reaches further into the rewriter.
        if tokens[at] in "()[]{}" and chance.random() < 0.9:
            continue
        new = chance.choice(junk if chance.random() < 0.1 else tokens)
        if new not in "()[]{}":
            tokens[at] = chance.choice(["", new, f"{new} {tokens[at]}"])
    return " ".join(tokens[: chance.choice([None] * 9 + [chance.randrange(len(tokens))])])


class Generated(unittest.TestCase):
    def test_any_layout_runs_the_same_and_keeps_its_lines(self):
        for seed, cxx in enumerate(("g++", "clang++")):
            with self.subTest(cxx):
                chance = random.Random(seed)
                text = "".join(token + chance.choice(GAPS) for token in generate(chance, 60))
                lines = [
                    text.count("\n", 0, mark.start()) + 1
                    for mark in re.finditer("__builtin_LINE", text)
                ]
                outcome = support.run_text(text, cxx=support.need(cxx))
                printed = [tuple(map(int, line.split())) for line in outcome.stdout.splitlines()]
                self.assertEqual([index for index, _ in printed], list(range(60)))
                self.assertEqual(outcome.findings, [])
                # The compiler may count a call from its name or from its closing parenthesis.
                for (_, line), expected in zip(printed, lines):
                    self.assertIn(line - expected, (0, 1, 2))

    def test_damaged_sources_never_crash_it(self):
        rewriter = support.build("rewrite", support.SANITIZERS)
        chance = random.Random(7)
        samples = [generate(chance, 4) for _ in range(4)]
        for path in sorted(Path(__file__).with_name("language").glob("*.cu")):
            samples.append(TOKEN.findall(re.sub(r"(?m)^#(.*\\\n)*.*|//.*", "", path.read_text())))
        with tempfile.TemporaryDirectory() as folder:
            for turn in range(240):
                tokens = chance.choice(samples)
                paths = [Path(folder, name) for name in ("device", "host")[: 1 + turn % 2]]
                for path in paths:
                    path.write_text(damage(chance, tokens))
                outcome = support.execute([rewriter, *paths], timeout=20)
                self.assertIn(outcome.status, (0, 1, 3), f"turn {turn}: {outcome.stderr}")
                self.assertNotRegex(outcome.stderr, "Sanitizer|runtime error", f"turn {turn}")
