"""Live figures: ordinary Matplotlib under sliders, with frames sent ahead of the hand.

This package knows no statistics. `Scene` turns control values into pictures, `Panel` carries
them to the browser, and `LiveFigure` is what a notebook holds and shows.
"""

from helpers.live.axes import canvas, label
from helpers.live.controls import Choice, Slider, Toggle
from helpers.live.dragging import Drag, Points
from helpers.live.figure import LiveFigure, Turn

__all__ = ["Choice", "Drag", "LiveFigure", "Points", "Slider", "Toggle", "Turn", "canvas", "label"]
