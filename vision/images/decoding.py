"""Decodes photos on a computer, as phones and editors save them."""

import io
import warnings

import cv2
import numpy as np
from PIL import ExifTags, Image, ImageOps, UnidentifiedImageError, features

from scorer.messages import Message
from vision.images.color_profiles import cmyk_to_srgb, convert_to_srgb
from vision.images.limits import MOST_PIXELS, BadPhoto, check_filled, check_size
from vision.read.reading import Photo

FORMATS = ("JPEG", "PNG", "WEBP", "TIFF", "BMP", "GIF")
HEIF_BRANDS = (b"hei", b"hev", b"mif1", b"msf1")
MOST_WHOLE_PIXELS = 70_000_000  # other formats are decoded whole
LONGEST_SIDE = 4100  # larger photos are halved until they fit
JPEG_SHRINKING = {
    1: cv2.IMREAD_COLOR,
    2: cv2.IMREAD_REDUCED_COLOR_2,
    4: cv2.IMREAD_REDUCED_COLOR_4,
    8: cv2.IMREAD_REDUCED_COLOR_8,
}

Image.MAX_IMAGE_PIXELS = MOST_PIXELS  # Pillow's own limit lies below a 200-megapixel phone's


def decode_with_pillow(data: bytes, most_pixels: int) -> tuple[Photo, int]:
    """The photo, and how many pixels of the file lie across one of its own."""
    check_filled(data)
    try:
        with warnings.catch_warnings(action="ignore"), _header(data) as image:
            jpeg = image.format in ("JPEG", "MPO")
            check_size(image.size, most_pixels if jpeg else min(most_pixels, MOST_WHOLE_PIXELS))
            shrunk = 2 ** max(0, int(np.ceil(np.log2(max(image.size) / LONGEST_SIDE))))
            profile, photo = image.info.get("icc_profile"), _directly(data, image, shrunk)
            photo = _with_pillow(image, shrunk) if photo is None else photo
            return convert_to_srgb(photo, profile, data), shrunk
    except UnidentifiedImageError as error:
        raise BadPhoto(Message("This file is not a picture. Use a JPEG, HEIC, PNG or WebP photo.")) from error
    except Image.DecompressionBombError as error:
        raise BadPhoto(Message("This file is too large to be a photo.")) from error
    except (OSError, ValueError, SyntaxError, EOFError, RuntimeError, TypeError, cv2.error) as error:
        raise BadPhoto(Message("This picture is damaged or incomplete. Take or copy it again.")) from error


def _header(data: bytes) -> Image.Image:
    return Image.open(io.BytesIO(data), formats=_boxed_formats(data) if data[4:8] == b"ftyp" else FORMATS)


def _boxed_formats(data: bytes) -> list[str]:
    """AVIF or HEIC. Either decoder may be missing on this computer, which must not hinder the other."""
    brands = data[8 : min(int.from_bytes(data[:4]), 256)]
    if b"avif" in brands or b"avis" in brands:
        if not features.check("avif"):
            raise BadPhoto(Message("This computer's Pillow cannot read AVIF. Save the photo as a JPEG."))
        return ["AVIF"]
    if not brands.startswith(HEIF_BRANDS):
        raise UnidentifiedImageError
    try:
        import pillow_heif  # slow to import, and most photos do not need it

        pillow_heif.libheif_version()  # the import passes even if the library behind it cannot be loaded
    except ImportError as error:
        message = Message("This computer has no pillow-heif to read HEIC. Save the photo as a JPEG.")
        raise BadPhoto(message) from error
    pillow_heif.register_heif_opener()
    return ["HEIF"]


def _directly(data: bytes, image: Image.Image, shrunk: int) -> Photo | None:
    """The usual kinds of photo, decoded faster and in less memory than Pillow needs. None for the others."""
    if image.mode != "RGB" or image.has_transparency_data:
        return None
    packed = np.frombuffer(data, np.uint8)
    if image.format in ("JPEG", "MPO"):
        # OpenCV would fill in the rest of a JPEG that was cut short.
        whole = data.endswith(b"\xff\xd9") and shrunk in JPEG_SHRINKING
        return cv2.imdecode(packed, JPEG_SHRINKING[shrunk]) if whole else None
    if image.format == "HEIF":
        import pillow_heif

        # It owns the pixels, so it must outlive them.
        heif = pillow_heif.open_heif(io.BytesIO(data), bgr_mode=True)
        photo: Photo | None = np.asarray(heif)
    elif shrunk > 1 and (image.format == "PNG" or (image.format == "WEBP" and _is_upright(image))):
        photo = cv2.imdecode(packed, cv2.IMREAD_COLOR)
    else:
        return None
    return (
        None
        if photo is None
        else cv2.resize(photo, None, fx=1 / shrunk, fy=1 / shrunk, interpolation=cv2.INTER_AREA)
    )


def _is_upright(image: Image.Image) -> bool:
    """OpenCV 4 does not turn a WebP by its tag."""
    return bool(image.getexif().get(ExifTags.Base.Orientation, 1) == 1)


def _with_pillow(image: Image.Image, shrunk: int) -> Photo:
    width = image.width
    image.draft(None, (image.width // shrunk, image.height // shrunk))
    shrunk = round(shrunk * image.width / width)
    exif = image.getexif()
    if image.mode.startswith("I"):  # 16-bit grey, which `convert` would clip to white
        image = Image.fromarray((np.asarray(image) >> 8).astype(np.uint8))
    if image.mode == "CMYK":
        image = cmyk_to_srgb(image)
    if image.mode not in ("RGB", "RGBA") or "transparency" in image.info:
        image = image.convert("RGBA" if image.has_transparency_data else "RGB")
    small = _reduced(image, shrunk)
    small.getexif().update(exif)
    ImageOps.exif_transpose(small, in_place=True)
    if small.mode == "RGBA":
        table = Image.new("RGB", small.size, "white")
        table.paste(small, mask=small)
        small = table
    return cv2.cvtColor(np.asarray(small), cv2.COLOR_RGB2BGR)


def _reduced(image: Image.Image, factor: int) -> Image.Image:
    """Strip by strip, because reducing a picture with alpha would first copy all of it."""
    small = Image.new(image.mode, (image.width // factor, image.height // factor))
    for top in range(0, image.height, 256 * factor):
        strip = image.crop((0, top, image.width, min(top + 256 * factor, image.height)))
        small.paste(strip.reduce(factor), (0, top // factor))
    return small
