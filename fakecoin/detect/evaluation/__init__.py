"""Comparing the methods on the same sequences. docs/detectors.md gives the method.

Nothing is imported here: the game reads `recorded`, and must not wait for SciPy.
"""
