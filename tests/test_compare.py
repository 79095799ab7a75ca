"""The comparer, built with ASan and UBSan, against a model of it on seeded random results."""

import math
import random
import struct
import subprocess
from collections import Counter

from grading.base.jsonl import parse_records

from .sim.support import SANITIZERS, build
from .support import WorkbookTest

POISON = struct.pack("<I", 0xFFA5A5A5)
FLOAT, INT, LONG_LONG, TEXT = 0, 1, 4, 5


def results(*records):
    """Each record is (element, name, [each value's bytes])."""
    body = b"".join(
        f"{element} {len(values)} {name}\n".encode() + b"".join(values)
        for element, name, values in records
    )
    return b"results 1\n" + body + b"end\n"


def floats(*values):
    return [struct.pack("<f", value) for value in values]


class Comparer(WorkbookTest):
    def compare(self, mode, expected, actual, *rest):
        paths = [self.folder / "expected", self.folder / "actual"]
        for path, data in zip(paths, (expected, actual)):
            path.write_bytes(data)
        rest = [*map(str, rest), *(["thread"] if mode == "arrays" else [])]
        run = subprocess.run(
            [build("compare", SANITIZERS), mode, *paths, *rest], capture_output=True
        )
        self.assertEqual(run.stderr, b"")
        self.records = parse_records(run.stdout)
        return run.returncode, "".join(f"{r['text']}\n" for r in self.records if "text" in r)

    def compare_arrays(self, expected, actual, tolerance=(0, 0, 0)):
        return self.compare("arrays", results(*expected), results(*actual), *tolerance)

    def test_arrays_match_the_model(self):
        rng = random.Random(1)
        verdicts = Counter()
        for _ in range(80):
            absolute, relative, outliers = tolerance = rng.choice(
                [(0, 0, 0), (0.5, 0, 0), (0, 2**-6, 0), (0, 0, 0.25)]
            )
            want = [rng.randrange(-400, 400) / 4 for _ in range(rng.randint(1, 40))]
            got = list(want)
            for _ in range(rng.randint(0, 3)):
                i = rng.randrange(len(want))
                got[i] = rng.choice([want[i] + 0.25, want[i] - 3, math.nan, math.inf, None])
            hopeless = [i for i, value in enumerate(got) if value is None or math.isnan(value)]
            wrong = [
                i
                for i, value in enumerate(got)
                if i in hopeless or abs(value - want[i]) > absolute + relative * abs(want[i])
            ]
            packed = [POISON if value is None else floats(value)[0] for value in got]
            status, text = self.compare_arrays(
                [(FLOAT, "c", floats(*want))], [(FLOAT, "c", packed)], tolerance
            )
            self.assertEqual(status, bool(hopeless) or len(wrong) > outliers * len(want), got)
            verdicts[status] += 1
            if status:
                pattern = [self.records[0][key] for key in ("wrong", "results", "unwritten")]
                self.assertEqual(pattern, [len(wrong), len(want), got.count(None)])
                self.assertIn(f"c[{wrong[0]}]: expected {want[wrong[0]]:g}, got", text)
        self.assertGreater(min(verdicts[0], verdicts[1]), 10)

    def test_lines_match_the_model(self):
        rng = random.Random(2)
        for _ in range(60):
            want = [str(rng.randrange(12)) for _ in range(rng.randint(0, 8))]
            got = [line for line in want if rng.random() < 0.9]
            got += [str(rng.randrange(12)) for _ in range(rng.choice([0, 0, 2]))]
            missing, extra = Counter(want) - Counter(got), Counter(got) - Counter(want)
            got += ["", "a banner"]
            rng.shuffle(got)
            actual = rng.choice(["\n", "\r\n", " \n"]).join(got)
            status, text = self.compare(
                "lines", "\n".join(want).encode(), actual.encode(), "^[0-9]+$"
            )
            self.assertEqual(status, bool(missing or extra), (want, got))
            if status:
                self.assertIn(f"{sum(missing.values())} missing, {sum(extra.values())} extra", text)

    def test_damaged_results_never_pass(self):
        rng = random.Random(3)
        whole = results((INT, "bins", [struct.pack("<i", i + 1) for i in range(5)]))
        for _ in range(60):
            cut = rng.randrange(len(whole))
            damaged = rng.choice([whole[:cut], whole[:cut] + b"\xff9 " + whole[cut:]])
            self.assertEqual(self.compare("arrays", whole, damaged, 0, 0, 0)[0], 1, damaged)

    def test_an_unwritten_tail_is_named(self):
        _, text = self.compare_arrays(
            [(FLOAT, "c", floats(1, 2, 3))], [(FLOAT, "c", [*floats(1, 2), POISON])]
        )
        self.assertIn("c[2]: expected 3, got nothing (never written)", text)
        self.assertIn("Nothing was written to element 2.", text)

    def test_advice_names_the_first_unwritten_result_not_the_first_wrong_one(self):
        _, text = self.compare_arrays(
            [(FLOAT, "c", floats(1, 2, 3))], [(FLOAT, "c", [*floats(9, 2), POISON])]
        )
        self.assertRegex(text, r"Nothing was written to element 2\.")

    def test_rows_and_samples_give_the_place_in_the_whole_array(self):
        def laid_out(*values):
            return results((FLOAT, "c", floats(*values))).replace(b"\n", b"\nlayout 10 2 7\n", 1)

        _, text = self.compare("arrays", laid_out(1, 2, 3), laid_out(1, 2, 4), 0, 0, 0)
        self.assertIn("1 of 3 sampled results", text)
        self.assertIn("c[16] (row 1, column 6): expected 3, got 4", text)

    def test_an_unset_sum_is_named(self):
        _, text = self.compare_arrays([(FLOAT, "c", floats(1))], [(FLOAT, "c", [b"\xfe" * 4])])
        self.assertIn("a local variable that nothing has set", text)

    def test_large_numbers_and_text_are_exact(self):
        def facts(memory, name):
            letters = [bytes([letter]) for letter in name]
            return [(LONG_LONG, "memory", [struct.pack("<q", memory)]), (TEXT, "name", letters)]

        right = facts(2**62, b"A1")
        self.assertEqual(self.compare_arrays(right, right), (0, ""))
        self.assertEqual(self.compare_arrays(right, facts(2**62 + 1, b"A1"))[0], 1)
        self.assertEqual(
            self.compare_arrays(right, facts(2**62, b"A")), (1, 'name: expected "A1", got "A"\n')
        )
        self.assertEqual(self.compare_arrays(right, right[:1])[0], 1)
        self.assertEqual(self.compare_arrays(right[:1], right)[0], 1)

    def advice(self, want, got, width=0, tolerance=(0.001, 0, 0)):
        def file(values):
            packed = [POISON if value is None else floats(value)[0] for value in values]
            layout = f"\nlayout {width} 0 1\n".encode()
            return results((FLOAT, "c", packed)).replace(b"\n", layout, 1)

        self.compare("arrays", file(want), file(got), *tolerance)
        return " ".join(r["text"] for r in self.records if r["record"] == "advice")

    def test_each_pattern_is_named(self):
        rng, side = random.Random(4), 40
        want = [rng.uniform(1, 9) for _ in range(side * side)]

        def spoilt(is_wrong):
            return [
                rng.uniform(20, 90) if is_wrong(*divmod(i, side)) else value
                for i, value in enumerate(want)
            ]

        def in_half(value):
            return struct.unpack("<e", struct.pack("<e", value))[0]

        shuffled = [*want[:8], *rng.sample(want[8:], len(want) - 8)]
        for words, got in {
            "same factor, 32": [32 * value for value in want],
            "wrong sign": [-value for value in want],
            "too large by the same amount": [value + 3 for value in want],
            "each row, .* same factor": [v * (2 + i // side) for i, v in enumerate(want)],
            "rounded to a half": list(map(in_half, want)),
            "whole number": list(map(math.floor, want)),
            "columns are exchanged": [want[i % side * side + i // side] for i in range(len(want))],
            "reverse order": want[::-1],
            "2 places too late": [0, 0, *want[:-2]],
            "first 256 results are right, and the rest repeat": (want[:256] * 7)[: len(want)],
            "some are in the wrong places": shuffled,
            "rows 0 and 39, and in columns 0 and 39. That is the border": spoilt(
                lambda row, column: {row, column} & {0, side - 1}
            ),
            "column 7, and again every 8 columns. .* edges of tiles": spoilt(
                lambda _row, column: column % 8 == 7
            ),
            "rows 1 to 39. The first row is right": spoilt(
                lambda row, _column: row and rng.random() < 0.7
            ),
            "columns 32 to 39. At column 32 a new warp": spoilt(lambda _row, column: column >= 32),
        }.items():
            self.assertRegex(self.advice(want, got, side), words)

    def test_all_rows_but_one_are_no_border(self):
        want = [i + 0.5 for i in range(20)]
        got = [value if i // 4 == 3 else math.nan for i, value in enumerate(want)]
        advice = self.advice(want, got, 4)
        self.assertIn("rows 0 to 2 and 4", advice)
        self.assertNotIn("border", advice)

    def test_noise_has_no_pattern(self):
        rng = random.Random(5)
        for _ in range(60):
            width = rng.choice([0, 0, 7, 16])
            want = [rng.uniform(-9, 9) for _ in range((width or 1) * rng.randint(30, 60))]
            share = rng.choice([0.3, 0.5, 1])
            got = [rng.uniform(-9, 9) if rng.random() < share else value for value in want]
            self.assertEqual(self.advice(want, got, width), "")

    def test_zeros_that_were_stored_are_not_called_missing(self):
        advice = self.advice([1, 2, 3], [0, 0, 0])
        self.assertRegex(advice, "^Each wrong result is 0. Print the values.* go through an int")
        self.assertNotRegex(advice, r"\bwritten|stored")

    def test_one_result_shows_a_lost_fraction_only_if_chance_cannot(self):
        self.assertIn("whole number", self.advice([1.56656], [1]))
        self.assertEqual(self.advice([1.25], [1]), "")

    def test_moved_sums_may_differ_by_their_rounding(self):
        rng = random.Random(6)
        want = [rng.gauss(0, 5) for _ in range(3000)]
        got = [value + rng.uniform(-2e-5, 2e-5) for value in (*want[:900], *want[:899:-1])]
        advice = self.advice(want, got)
        self.assertIn("the one at index 900 belongs at index 2999", advice)
        self.assertNotIn("only in", advice)  # their places have been told
