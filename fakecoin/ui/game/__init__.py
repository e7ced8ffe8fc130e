"""The game page: its pad, and the answers that the pad asks for."""
