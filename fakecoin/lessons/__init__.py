"""What the teaching pages compute: the five lessons, and the simulator's race of detectors."""
