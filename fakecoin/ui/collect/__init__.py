"""The Collect page: study rooms, for their owners and their tossers."""
