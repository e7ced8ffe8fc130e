"""Tell real coin flips from made-up ones.

>>> get_detector().judge("HTHHTHTTHT" * 5).verdict
'fake'
"""

from fakecoin.detect import METHODS, get_detector
from fakecoin.errors import InputError
from fakecoin.flips import parse_flips, to_text

__all__ = ["METHODS", "InputError", "get_detector", "parse_flips", "to_text"]
