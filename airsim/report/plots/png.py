"""Pixels as a PNG file.

Pillow tries several filters on every row. Plots are mostly flat colour, which packs as small,
and several times sooner, with none.
"""

import struct
import zlib

import numpy as np
from numpy.typing import NDArray

_SIGNATURE = b"\x89PNG\r\n\x1a\n"
_BITS, _RGBA, _NO_FILTER, _PER_METRE = 8, 6, b"\0", 1
_METRES_IN_AN_INCH = 0.0254


def png(pixels: NDArray[np.uint8], dpi: float) -> bytes:
    height, width, _ = pixels.shape
    packer = zlib.compressobj(level=3)
    rows = b"".join(packer.compress(_NO_FILTER + row.tobytes()) for row in pixels)
    density = round(dpi / _METRES_IN_AN_INCH)
    chunks = {
        b"IHDR": struct.pack(">IIBB3x", width, height, _BITS, _RGBA),
        b"pHYs": struct.pack(">IIB", density, density, _PER_METRE),
        b"IDAT": rows + packer.flush(),
        b"IEND": b"",
    }
    return _SIGNATURE + b"".join(
        struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))
        for kind, data in chunks.items()
    )
