"""Measurements whose figures stand in docs/figures.md. Run each as `python -m benchmarks.NAME`."""
