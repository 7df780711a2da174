from base64 import b64decode, b64encode
from io import BytesIO

import numpy as np
from PIL import Image

from helpers.course.pictures import compact


def test_flat_areas_keep_their_exact_colours_among_many_others():
    pixels = np.random.default_rng(0).integers(0, 256, (90, 100, 3), dtype=np.uint8)
    pixels[:20], pixels[20:40], pixels[40:60] = (232, 232, 232), (226, 233, 242), 255
    out = BytesIO()
    Image.fromarray(pixels).save(out, "PNG")
    saved = Image.open(BytesIO(b64decode(compact(b64encode(out.getvalue()).decode(), 96))))
    assert len(saved.getcolors()) <= 96
    assert np.array_equal(np.asarray(saved.convert("RGB"))[:60], pixels[:60])
