"""A module per suite, each with `run(setup)`, which yields its figures."""
