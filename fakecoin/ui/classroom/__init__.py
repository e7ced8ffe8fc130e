"""The classroom page's three screens: the entrance, the instructor's and the student's."""

from pathlib import Path

SHARED_STYLE = Path(__file__).with_name("shared.css")
