"""Decodes photos on a computer, as phones and editors save them."""

import io
import warnings
from contextlib import suppress

import cv2
import numpy as np
from PIL import ExifTags, Image, ImageOps, UnidentifiedImageError, features

from scorer.messages import Message
from vision.images.color_profiles import cmyk_to_srgb, convert_to_srgb
from vision.images.limits import MOST_PIXELS, BadPhoto, check_filled, check_size
from vision.read.reading import Photo

MOST_WHOLE_PIXELS = 70_000_000  # only a JPEG shrinks while it is decoded
LONGEST_SIDE = 4100  # larger photos are halved until they fit
STRIP = 64  # rows that are converted at once, so that no second copy of a large photo is needed

Image.MAX_IMAGE_PIXELS = MOST_PIXELS  # Pillow's own limit lies below a 200-megapixel phone's

# The decoders of AVIF and HEIC have no wheel for some computers.
FORMATS = ["JPEG", "PNG", "WEBP", "TIFF", "BMP", "GIF", *(["AVIF"] if features.check("avif") else [])]
with suppress(ImportError):
    import pillow_heif

    pillow_heif.register_heif_opener()
    FORMATS.append("HEIF")


def decode_with_pillow(data: bytes, most_pixels: int) -> tuple[Photo, int]:
    """The photo, and how many pixels of the file lie across one of its own."""
    check_filled(data)
    try:
        with warnings.catch_warnings(action="ignore"), Image.open(io.BytesIO(data), formats=FORMATS) as image:
            jpeg = image.format in ("JPEG", "MPO")
            check_size(image.size, most_pixels if jpeg else min(most_pixels, MOST_WHOLE_PIXELS))
            shrunk = 2 ** max(0, int(np.ceil(np.log2(max(image.size) / LONGEST_SIDE))))
            profile = image.info.get("icc_profile")
            return convert_to_srgb(_to_bgr(_load_upright(image, shrunk)), profile, data), shrunk
    except UnidentifiedImageError as error:
        raise BadPhoto(_not_a_picture()) from error
    except Image.DecompressionBombError as error:
        raise BadPhoto(Message("This file is too large to be a photo.")) from error
    except (OSError, ValueError, SyntaxError, EOFError, RuntimeError, TypeError) as error:
        raise BadPhoto(Message("This picture is damaged or incomplete. Take or copy it again.")) from error


def _not_a_picture() -> Message:
    if lacking := [name for kind, name in (("HEIF", "HEIC"), ("AVIF", "AVIF")) if kind not in FORMATS]:
        return Message(
            "This file is not a picture that this computer can read: it has no decoder for %(formats)s. "
            "Use a JPEG photo.",
            formats=", ".join(lacking),
        )
    return Message("This file is not a picture. Use a JPEG, HEIC, PNG or WebP photo.")


def _load_upright(image: Image.Image, shrunk: int) -> Image.Image:
    width = image.width
    image.draft(None, (image.width // shrunk, image.height // shrunk))
    factor = round(shrunk * image.width / width)  # a JPEG's decoder has taken its share
    image.load()
    orientation = image.getexif().get(ExifTags.Base.Orientation, 1)
    if factor > 1:
        image = _reduce(image, factor)
    # Pillow would write the other tags anew, and fail on those that a camera has got wrong.
    image.info = {key: value for key, value in image.info.items() if key in ("icc_profile", "transparency")}
    image.getexif()[ExifTags.Base.Orientation] = orientation
    ImageOps.exif_transpose(image, in_place=True)
    return image


def _reduce(image: Image.Image, factor: int) -> Image.Image:
    small = Image.new("RGB", (image.width // factor, image.height // factor))
    for top in range(0, small.height, STRIP):
        small.paste(_rgb_strip(image, top * factor, STRIP * factor).reduce(factor), (0, top))
    return small


def _to_bgr(image: Image.Image) -> Photo:
    photo = np.empty((image.height, image.width, 3), np.uint8)
    for top in range(0, image.height, STRIP):
        # Pillow holds four bytes a pixel, and hands them over fastest as they are.
        pixels = np.frombuffer(_rgb_strip(image, top, STRIP).tobytes("raw", "RGBX"), np.uint8)
        cv2.cvtColor(pixels.reshape(-1, image.width, 4), cv2.COLOR_RGBA2BGR, photo[top : top + STRIP])
    return photo


def _rgb_strip(image: Image.Image, top: int, rows: int) -> Image.Image:
    """Those rows in RGB. What is transparent becomes a white table."""
    strip = image.crop((0, top, image.width, min(top + rows, image.height)))
    if strip.mode.startswith("I"):  # 16-bit grey, which `convert` would clip to white
        strip = Image.fromarray((np.asarray(strip) >> 8).astype(np.uint8))
    if strip.mode == "CMYK":
        return cmyk_to_srgb(strip)
    if strip.has_transparency_data:
        strip = Image.alpha_composite(Image.new("RGBA", strip.size, "white"), strip.convert("RGBA"))
    return strip if strip.mode == "RGB" else strip.convert("RGB")
