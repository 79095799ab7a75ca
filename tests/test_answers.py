"""Sample answers, right and wrong, each graded as a student's would be.

tests/answers/LAB/NAME.cu (or NAME.c and NAME.cl) starts with `// expect: passed`, or with
`// expect: failed KIND|KIND`. A `// <- here` marks the line of that finding.
ANSWERS_BACKEND=gpu in the environment grades them on the card.
"""

import os
import re
import shutil

from grading.files import ROOT

from .support import WorkbookTest, add_tests

MARK = b"  // <- here"


class Answers(WorkbookTest):
    def check(self, path):
        lab, source = path.parent.name, path.read_bytes()
        status, kinds = re.search(r"expect: (\S+) ?(\S*)", source.decode("latin-1")).groups()
        files = {f"lab{path.suffix}": source}
        if path.suffix == ".c":
            files["kernel.cl"] = path.with_suffix(".cl").read_bytes()
        for name, text in files.items():
            self.submit(lab, text, name)

        backend = os.environ.get("ANSWERS_BACKEND", "sim")
        run, [result] = self.grade(f"LAB={lab}", f"BACKEND={backend}")
        self.skip_if_not_installed(result)
        if status == "failed" and path.suffix == ".c" and not shutil.which("oclgrind"):
            self.skipTest("needs oclgrind")
        self.assertEqual(result["status"], status, run.stdout)
        self.assertEqual(run.returncode == 0, status == "passed")

        found = [
            (f["file"], f["line"]) for f in result["findings"] if f["kind"] in kinds.split("|")
        ]
        self.assertEqual(bool(found), bool(kinds), run.stdout)
        for name, text in files.items():
            if MARK in text:
                self.assertIn((name, text[: text.index(MARK)].count(b"\n") + 1), found, run.stdout)


add_tests(
    Answers,
    Answers.check,
    (
        (
            f"{'right' if b'expect: passed' in path.read_bytes() else 'wrong'}_"
            f"{path.parent.name}/{path.stem}",
            path,
        )
        for path in sorted((ROOT / "tests/answers").glob("*/*"))
        if path.suffix in (".cu", ".c")
    ),
)
