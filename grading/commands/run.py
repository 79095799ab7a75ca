"""Build one lab, run it on a tiny case, and show its own output."""

from __future__ import annotations

import sys
from dataclasses import replace

from .. import context as contexts
from ..answers import load_answer
from ..backends.plan import plan_for
from ..building import build
from ..context import open_context, submission_folder
from ..files import scratch_folder
from ..judging import run_case
from ..labs import find_lab, load_lab
from ..options import Options
from ..problems import Rejected
from ..showing import show_findings, show_output

OPTIONS = {"LAB": "the lab, by number or name", **contexts.OPTIONS}


def main(options: Options) -> int:
    lab = load_lab(find_lab(options.required("LAB", "05")))
    answer = None
    with open_context(options) as context, scratch_folder() as folder:
        try:
            answer = load_answer(submission_folder(options), lab)
            stage = plan_for(context, lab).main
            built = build(stage, answer)
        except Rejected as rejection:
            return show_findings(rejection.findings, answer)
        print(f"{lab.name}  case {lab.run_case.text}  ({stage.name})", file=sys.stderr)
        case = replace(lab.run_case, text=f"{lab.run_case.text} show=1")
        finished, findings = run_case(stage, built.program, answer, case, folder)
    show_output(finished)
    return show_findings(built.warnings + findings, answer)
