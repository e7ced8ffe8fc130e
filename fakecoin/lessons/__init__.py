"""What the teaching pages compute: the lessons, and the simulator's race of detectors."""
