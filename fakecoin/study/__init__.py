"""Toss studies: counts, evidence, estimates and the audit."""
