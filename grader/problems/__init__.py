"""From an exercise to concrete numbers: a student's variant, or the cases that code is called with."""
