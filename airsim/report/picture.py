"""The user's picture of the board."""

from PIL import Image, ImageOps

from airsim.scenario.mapspec import PictureSpec

_LONGEST_SIDE = 2400


def board_picture(spec: PictureSpec) -> Image.Image:
    """The part of it that lies under the grid, no larger than a screen needs."""
    with Image.open(spec.file) as file:
        picture = ImageOps.exif_transpose(file).convert("RGBA")
    width, height = picture.size
    left, top = int(spec.left * width), int(spec.top * height)
    right, bottom = (
        max(left + 1, round(spec.right * width)),
        max(top + 1, round(spec.bottom * height)),
    )
    picture = picture.crop((left, top, right, bottom))
    picture.thumbnail((_LONGEST_SIDE, _LONGEST_SIDE))
    return Image.alpha_composite(Image.new("RGBA", picture.size, "white"), picture).convert("RGB")
