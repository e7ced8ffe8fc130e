"""The game: rounds, what the opponent shows on each key, results and replay links."""
