"""Live figures: ordinary Matplotlib under sliders, with frames sent ahead of the hand.

This package knows no statistics. `Scene` turns control values into pictures, `Panel` carries
them to the browser, and `LiveFigure` is what a notebook holds and shows.
"""

import gc

from helpers.live.axes import canvas, label
from helpers.live.controls import Choice, Slider, Toggle
from helpers.live.dragging import Drag, Points
from helpers.live.figure import LiveFigure
from helpers.live.rerun import running_cell

__all__ = ["Choice", "Drag", "LiveFigure", "Points", "Slider", "Toggle", "canvas", "label"]

# A full garbage collection would walk all that the libraries made on import, and stall a slider or
# a cell for a tenth of a second. In a notebook those objects last as long as the kernel.
if running_cell()[0]:
    gc.freeze()
