"""The methods that the filters are compared with, each calibrated for the sequence's own length."""
