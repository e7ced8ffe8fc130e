"""The parts of the simulator page."""

from pathlib import Path

STYLE = Path(__file__).with_name("simulator.css")
