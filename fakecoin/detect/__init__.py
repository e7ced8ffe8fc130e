"""Detectors of made-up flips, behind one interface."""

from fakecoin.detect.base import Detector, Judgement, Verdict
from fakecoin.detect.live import LiveDetector
from fakecoin.detect.registry import DEFAULT_METHOD, METHODS, get_detector, learned_filter

__all__ = [
    "DEFAULT_METHOD",
    "METHODS",
    "Detector",
    "Judgement",
    "LiveDetector",
    "Verdict",
    "get_detector",
    "learned_filter",
]
