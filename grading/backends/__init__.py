"""The ways to run an answer. `plan` chooses among them."""
