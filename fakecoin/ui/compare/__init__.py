"""The parts of the compare page."""

from pathlib import Path

STYLE = Path(__file__).with_name("style.css")
