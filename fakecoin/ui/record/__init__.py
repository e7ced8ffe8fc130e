"""The parts of the record page."""
