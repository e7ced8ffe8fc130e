"""Tell real coin flips from made-up ones."""
