"""The grading script: it builds and runs labs, diffs their results, and reports."""
