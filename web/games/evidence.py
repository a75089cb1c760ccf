"""The small photo that a turn keeps."""

import io

from PIL import Image

LARGEST_EVIDENCE = 80 * 2**10  # bytes


def within_budget(jpeg: bytes) -> bytes:
    """The picture, made small enough to keep and rid of any EXIF data."""
    with Image.open(io.BytesIO(jpeg)) as image:
        if len(jpeg) <= LARGEST_EVIDENCE and not image.getexif():
            return jpeg
        side = min(max(image.size), 1024)
        while True:
            image.thumbnail((side, side))
            image.save(smaller := io.BytesIO(), "JPEG", quality=75)
            if smaller.tell() <= LARGEST_EVIDENCE:
                return smaller.getvalue()
            side = side * 3 // 4
