"""The parts of benchmarks/side_conditions.py: finding the conditions, switching them off, and running the tests."""
