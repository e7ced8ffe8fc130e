"""The parts of the simulator page."""

from pathlib import Path

STYLE = Path(__file__).with_name("simulator.css")

CHART_MARGINS = {"l": 62, "r": 8, "t": 60, "b": 48, "autoexpand": False}
"""Fixed, because Plotly draws a chart again each time that it widens a margin."""
