"""The parts of the toss study page, and its HTML report."""
