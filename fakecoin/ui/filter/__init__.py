"""The filter page: its controls, the stage on which the particles move, and the experiment."""
