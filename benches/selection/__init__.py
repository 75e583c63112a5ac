"""The parts of `affected.py`, the benchmark of test selection."""
