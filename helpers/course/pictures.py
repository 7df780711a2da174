"""Storing a chart in few bytes."""

from base64 import b64decode, b64encode
from io import BytesIO

import numpy as np
from PIL import Image

_EXACT = 24  # of the commonest colours


def compact(png: str, colours: int) -> str:
    """Redraw a base64 PNG on white with a palette, in about a quarter of the bytes."""
    image, out = Image.open(BytesIO(b64decode(png))).convert("RGBA"), BytesIO()
    image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image)
    small = image.convert("RGB").quantize(colours - _EXACT, Image.Quantize.MAXCOVERAGE)
    palette, indices = small.getpalette() or [], np.array(small)
    # A near colour will do for an edge, but would turn a whole grey band blue.
    pixels = np.asarray(image).view("<u4")[..., 0]
    distinct, counts = np.unique(pixels, return_counts=True)
    for colour in distinct[np.argsort(-counts, kind="stable")[:_EXACT]].tolist():
        indices[pixels == colour] = len(palette) // 3
        palette += colour.to_bytes(4, "little")[:3]
    small = Image.fromarray(indices)
    small.putpalette(palette)
    small.save(out, "PNG", optimize=True)
    return b64encode(out.getvalue()).decode("ascii")
