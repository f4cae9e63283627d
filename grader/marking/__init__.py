"""From a student's trace to a Result."""
