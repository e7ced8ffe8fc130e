"""Sources of simulated flips, and what is known exactly about a fair coin."""
