"""What students are handed, and the instructor's keys to it."""
