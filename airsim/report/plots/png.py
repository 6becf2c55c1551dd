"""Pixels as a PNG file.

Pillow tries several filters on every row. Plots are mostly flat colour, which packs both smaller
and three times sooner with none.
"""

import struct
import zlib

from PIL import Image

_SIGNATURE = b"\x89PNG\r\n\x1a\n"
_BITS, _TRUE_COLOUR, _NO_FILTER, _PER_METRE = 8, 2, b"\0", 1
_METRES_IN_AN_INCH = 0.0254


def png(picture: Image.Image, dpi: float) -> bytes:
    pixels, stride = picture.tobytes("raw", "RGB"), 3 * picture.width
    rows = b"".join(_NO_FILTER + pixels[n : n + stride] for n in range(0, len(pixels), stride))
    density = round(dpi / _METRES_IN_AN_INCH)
    chunks = {
        b"IHDR": struct.pack(">IIBB3x", *picture.size, _BITS, _TRUE_COLOUR),
        b"pHYs": struct.pack(">IIB", density, density, _PER_METRE),
        b"IDAT": zlib.compress(rows, level=3),
        b"IEND": b"",
    }
    return _SIGNATURE + b"".join(
        struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))
        for kind, data in chunks.items()
    )
