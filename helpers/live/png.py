"""Write pixels as a PNG, in under half the time that Pillow takes."""

import struct
import zlib
from base64 import b64encode

import numpy as np


def encode_png(rgba: memoryview) -> str:
    """Return the pixels as an opaque PNG in base 64.

    Pillow tries several filters on every row, and cannot be told not to. A chart is mostly flat
    colour, which compresses as well with none.
    """
    pixels = np.asarray(rgba)
    height, width, _ = pixels.shape
    packer, parts = zlib.compressobj(2), []
    # In strips, because fresh memory for a whole copy would take as long as compressing it.
    for strip in np.array_split(pixels, height // 16 + 1):
        rows = np.zeros((len(strip), 1 + 4 * width), np.uint8)  # each begins with its filter, 0
        rows[:, 1:] = strip.reshape(len(strip), -1)
        rows[:, 4::4] = 255
        parts.append(packer.compress(rows.data))
    header = struct.pack(">IIBBBBB", width, height, 8, 6, 0, 0, 0)  # 8 bits each of RGBA
    chunks = b"IHDR" + header, b"IDAT" + b"".join(parts) + packer.flush(), b"IEND"
    framed = (struct.pack(f">I{len(c)}sI", len(c) - 4, c, zlib.crc32(c)) for c in chunks)
    return b64encode(b"\x89PNG\r\n\x1a\n" + b"".join(framed)).decode("ascii")
