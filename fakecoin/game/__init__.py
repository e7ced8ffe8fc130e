"""The game: rounds, what the opponent shows on each key, history and replay links."""
