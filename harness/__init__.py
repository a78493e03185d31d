"""Starts real servers and a real browser, for the tests and the benchmarks."""
