"""Run the workbook's tests on all cores. Arguments pick the tests whose names contain them."""

import io
import os
import sys
import time
import unittest
from concurrent.futures import ProcessPoolExecutor, as_completed
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
sys.path.insert(0, str(ROOT))


def flatten(suite):
    for test in suite:
        if isinstance(test, unittest.TestSuite):
            yield from flatten(test)
        else:
            yield test


TESTS = list(flatten(unittest.defaultTestLoader.discover(str(ROOT / "tests"), "test_*.py", ROOT)))


def run_one(index):
    test, log, start = TESTS[index], io.StringIO(), time.monotonic()
    result = unittest.TextTestRunner(log, buffer=True).run(unittest.TestSuite([test]))
    if not result.wasSuccessful():
        outcome, text = "failed", log.getvalue()
    elif result.skipped:
        outcome, text = "skipped", result.skipped[0][1]
    else:
        outcome, text = "passed", ""
    return outcome, f"{outcome:7} {test.id()} ({time.monotonic() - start:.1f} s) {text}"


def main(words):
    chosen = [i for i, test in enumerate(TESTS) if any(w in test.id() for w in words or [""])]
    counts = dict.fromkeys(("passed", "failed", "skipped"), 0)
    with ProcessPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        for future in as_completed([pool.submit(run_one, index) for index in chosen]):
            outcome, line = future.result()
            counts[outcome] += 1
            print(line, flush=True)
    skipped = f", {counts['skipped']} skipped" if counts["skipped"] else ""
    print(f"{counts['passed']} passed, {counts['failed']} failed{skipped}")
    return 0 if counts["passed"] and not counts["failed"] else 1


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
