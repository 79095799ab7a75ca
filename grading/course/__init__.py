"""Preparing a course: archives of the workbook, the Gradescope autograder, and new labs."""
