"""The code that shares a process with a student's. It holds no secret, and imports nothing of the grader."""
