"""The user's picture of the board."""

from PIL import Image, ImageOps

from airsim.scenario.mapspec import PictureSpec

_LONGEST_SIDE = 2400


def board_picture(spec: PictureSpec) -> Image.Image:
    """The part of it that lies under the grid, no larger than a screen needs."""
    with Image.open(spec.file) as file:
        picture = _in_eight_bits(ImageOps.exif_transpose(file)).convert("RGBA")
    width, height = picture.size
    left, top = int(spec.left * width), int(spec.top * height)
    right, bottom = (
        max(left + 1, round(spec.right * width)),
        max(top + 1, round(spec.bottom * height)),
    )
    picture = picture.crop((left, top, right, bottom))
    picture.thumbnail((_LONGEST_SIDE, _LONGEST_SIDE))
    return Image.alpha_composite(Image.new("RGBA", picture.size, "white"), picture).convert("RGB")


def _in_eight_bits(picture: Image.Image) -> Image.Image:
    """Pillow scales down 16-bit colour, but takes any 16-bit grey above 255 for white."""
    if not picture.mode.startswith("I"):
        return picture
    clear = picture.info.pop("transparency", None)
    greys = [255 if level == clear else level >> 8 for level in range(1 << 16)]
    return picture.convert("I").point(greys, "L")
