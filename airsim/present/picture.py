"""The user's picture of the board."""

import struct

import numpy as np
from numpy.typing import NDArray
from PIL import ExifTags, Image

from airsim.base.errors import ignoring_warnings
from airsim.present import geometry
from airsim.rules.board import Board
from airsim.scenario.map.spec import PictureSpec

_LONGEST_SIDE = 2400
# By the orientation that a camera notes in a photo.
_TURNS = {
    2: Image.Transpose.FLIP_LEFT_RIGHT, 3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM, 5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_270, 7: Image.Transpose.TRANSVERSE, 8: Image.Transpose.ROTATE_90,
}  # fmt: skip


def board_picture(spec: PictureSpec, board: Board) -> Image.Image:
    """The part of the picture that lies under the grid, no larger than a screen needs."""
    with ignoring_warnings(), Image.open(spec.file) as file:
        picture = _in_eight_bits(_upright(file)).convert("RGBA")
    width, height = picture.size
    left, top = int(spec.left * width), int(spec.top * height)
    right = max(left + 1, round(spec.right * width))
    bottom = max(top + 1, round(spec.bottom * height))
    picture = picture.crop((left, top, right, bottom))
    picture.thumbnail((_LONGEST_SIDE, _LONGEST_SIDE))
    if spec.corners:
        picture = _straightened(picture, spec, board)
    return Image.alpha_composite(Image.new("RGBA", picture.size, "white"), picture).convert("RGB")


def _upright(photo: Image.Image) -> Image.Image:
    """Pillow's `exif_transpose` also writes the camera's notes back, and fails on odd ones."""
    try:
        turn = _TURNS.get(photo.getexif().get(ExifTags.Base.Orientation, 1))
    except (SyntaxError, ValueError, struct.error):  # The notes are damaged, but not the picture.
        turn = None
    return photo if turn is None else photo.transpose(turn)


def _straightened(photo: Image.Image, spec: PictureSpec, board: Board) -> Image.Image:
    """Two hexes place a flat scan, and four a photo that was taken at any angle."""
    left, top, right, bottom = geometry.extent(board)
    scale = max(photo.size) / max(right - left, bottom - top)
    places = (1, 1), (board.columns, 1), (board.columns, board.rows), (1, board.rows)
    centres = [board.centre(hex) for hex in spec.hexes or [board.at(*place) for place in places]]
    seen, rows = _four_points(np.reshape(spec.corners, (-1, 2)) * photo.size), []
    on_board = _four_points((np.array(centres) - (left, top)) * scale)
    for (x, y), (u, v) in zip(on_board, seen, strict=True):
        rows += [[x, y, 1, 0, 0, 0, -u * x, -u * y], [0, 0, 0, x, y, 1, -v * x, -v * y]]
    terms = np.linalg.lstsq(np.array(rows), seen.ravel())[0].tolist()
    size = max(1, round((right - left) * scale)), max(1, round((bottom - top) * scale))
    return photo.transform(size, Image.Transform.PERSPECTIVE, terms, Image.Resampling.BILINEAR)


def _four_points(points: NDArray[np.float64]) -> NDArray[np.float64]:
    """Two points are made up to a square, and three to a parallelogram."""
    if len(points) == 2:
        across, down = points[1] - points[0]
        points = np.vstack([points, points[1] + (-down, across)])
    return points if len(points) == 4 else np.vstack([points, points[0] + points[2] - points[1]])


def _in_eight_bits(picture: Image.Image) -> Image.Image:
    """Pillow scales down 16-bit colour, but takes any 16-bit grey above 255 for white."""
    if not picture.mode.startswith("I"):
        return picture
    clear = picture.info.pop("transparency", None)
    greys = [255 if level == clear else level >> 8 for level in range(1 << 16)]
    return picture.convert("I").point(greys, "L")
