"""Photos of a board, as cameras and phones store them."""

import struct
from pathlib import Path

import pytest
from PIL import Image, ImageOps
from sandbox import errors_of, world

import airsim
from airsim.present.picture import board_picture


def photo(name, notes=b""):
    """It is stored 40 wide and 20 high, and is white only in its top left corner."""
    picture = Image.new("RGB", (40, 20))
    picture.paste("white", (0, 0, 16, 8))
    picture.save(name, exif=notes)
    return name


def camera_notes(orientation):
    """With a resolution given as text, which Pillow can read but cannot write."""
    tags = struct.pack("<HHIHH", 274, 3, 1, orientation, 0) + struct.pack(
        "<HHI4s", 282, 2, 3, b"72"
    )
    return b"Exif\0\0II*\0" + struct.pack("<IH", 8, 2) + tags + bytes(4)


def shown(name):
    scenario = airsim.load(world({}, map={"picture": name}))
    return board_picture(scenario.picture, scenario.board)


def white_part(picture):
    return picture.convert("L").point(lambda level: 255 * (level > 127)).getbbox()


@pytest.mark.parametrize("name", ["board.jpg", "board.webp", "board.png"])
def test_a_photo_with_odd_notes_is_turned_upright(name):
    picture = shown(photo(name, camera_notes(6)))
    assert (picture.size, white_part(picture)) == ((20, 40), (12, 0, 20, 16))


@pytest.mark.parametrize("orientation", range(10))
def test_every_orientation(orientation):
    notes = Image.Exif()
    notes[274] = orientation
    with Image.open(photo("board.png", notes)) as stored:
        assert shown("board.png").tobytes() == ImageOps.exif_transpose(stored).tobytes()


@pytest.mark.parametrize("name", ["board.jpg", "board.webp", "board.png"])
@pytest.mark.parametrize("notes", [b"Exif\0\0nonsense", b"Exif\0\0II*\0", camera_notes(6)[:18]])
def test_damaged_notes_do_not_spoil_a_photo(name, notes):
    assert white_part(shown(photo(name, notes))) == (0, 0, 16, 8)


@pytest.mark.parametrize(
    ("data", "says"),
    [(b"\0\0\0\x18ftypheic\0\0\0\0mif1heic", "HEIC photo"), (b"GIF89a", "not a PNG, JPEG or WebP")],
)
def test_another_format_is_named_with_advice(data, says):
    Path("board.jpg").write_bytes(data)
    (error,) = errors_of(shown, "board.jpg")
    assert says in error.message
