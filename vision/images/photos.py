"""Opens and saves photos."""

from dataclasses import dataclass
from pathlib import Path

import cv2

from scorer.messages import Message
from vision.images.limits import MOST_PIXELS, BadPhoto
from vision.images.order import natural_sort_key
from vision.read.reading import Photo

SUFFIXES = {
    ".avif",
    ".bmp",
    ".gif",
    ".heic",
    ".heif",
    ".jfif",
    ".jpeg",
    ".jpg",
    ".png",
    ".tif",
    ".tiff",
    ".webp",
}
MOST_BYTES = 400_000_000


@dataclass(frozen=True, slots=True)
class Picture:
    photo: Photo
    shrunk: int  # pixels of the file across one pixel of the photo


def load(path: Path | str) -> Photo:
    return open_picture(path).photo


def decode(data: bytes, most_pixels: int = MOST_PIXELS) -> Photo:
    """An upright BGR photo in sRGB, shrunk if it is very large."""
    return _decode(data, most_pixels).photo


def open_picture(path: Path | str) -> Picture:
    try:
        if Path(path).stat().st_size > MOST_BYTES:
            raise BadPhoto(Message("This file is too large to be a photo."))
        data = Path(path).read_bytes()
    except OSError as error:
        raise BadPhoto(Message("The file cannot be opened: %(cause)s.", cause=error.strerror)) from error
    return _decode(data)


def list_photos(folder: Path) -> list[Path]:
    """By name, in the order that a person expects: 2.jpg before 10.jpg."""
    files = [path for path in folder.iterdir() if path.suffix.lower() in SUFFIXES and path.is_file()]
    return sorted(
        (path for path in files if not path.name.startswith(".")),
        key=lambda path: natural_sort_key(path.name),
    )


def to_jpeg(photo: Photo, quality: int = 80) -> bytes:
    return cv2.imencode(".jpg", photo, [cv2.IMWRITE_JPEG_QUALITY, quality])[1].tobytes()


def _decode(data: bytes, most_pixels: int = MOST_PIXELS) -> Picture:
    from vision.images.decoding import decode_with_pillow  # it needs Pillow, which the phone edition lacks

    return Picture(*decode_with_pillow(data, most_pixels))
