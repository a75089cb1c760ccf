"""Brings a photo's colours to sRGB, which the reader knows. Read as sRGB, an iPhone's red looks orange."""

import io
from functools import lru_cache
from itertools import product
from typing import Any

import cv2
import numpy as np
from PIL import Image

from vision.read.reading import Photo

STRIP = 256  # rows converted at once, so that no second copy of a large photo is needed
SAME = 2  # levels by which a profile may change a colour, and still be sRGB under another name
PROBES = np.array([list(product((0, 60, 128, 200, 255), repeat=3))], np.uint8)
BOXES = 2**16  # bytes at the start of a file that hold its description

# HEIC, AVIF and PNG may name their primaries by a number of ITU-T H.273. From linear light there, to sRGB's.
PRIMARIES = {
    9: [[1.6605, -0.5876, -0.0728], [-0.1246, 1.1329, -0.0083], [-0.0182, -0.1006, 1.1187]],  # BT.2020
    12: [[1.2249, -0.2249, 0], [-0.0421, 1.0421, 0], [-0.0196, -0.0786, 1.0983]],  # Display P3
}
_levels, _light = np.arange(256) / 255, np.arange(4096) / 4095
LINEAR = (4095 * np.where(_levels < 0.04045, _levels / 12.92, ((_levels + 0.055) / 1.055) ** 2.4)).astype(
    np.float32
)
ENCODED = np.round(
    255 * np.where(_light < 0.0031308, 12.92 * _light, 1.055 * _light ** (1 / 2.4) - 0.055)
).astype(np.uint8)


def convert_to_srgb(photo: Photo, profile: bytes | None, data: bytes) -> Photo:
    """`data` is the file. A profile that cannot be read is ignored, as browsers do."""
    transform = _build_transform(profile, "RGB") if profile else None
    matrix = None if profile else PRIMARIES.get(_primaries(data))
    if not transform and not matrix:
        return photo
    for top in range(0, len(photo), STRIP):
        strip = cv2.cvtColor(photo[top : top + STRIP], cv2.COLOR_BGR2RGB)
        if transform:
            strip = np.asarray(transform.apply(Image.fromarray(strip)))
        else:
            light = cv2.transform(cv2.LUT(strip, LINEAR), np.array(matrix))
            strip = ENCODED[np.clip(light, 0, len(ENCODED) - 1).astype(np.uint16)]
        photo[top : top + STRIP] = strip[..., ::-1]
    return photo


def cmyk_to_srgb(image: Image.Image) -> Image.Image:
    """A CMYK picture in sRGB. Without its profile, the inks are a guess."""
    profile = image.info.get("icc_profile")
    transform = _build_transform(profile, "CMYK") if profile else None
    converted: Image.Image = transform.apply(image) if transform else image.convert("RGB")
    return converted


@lru_cache(maxsize=4)
def _build_transform(profile: bytes, mode: str) -> Any:
    from PIL import ImageCms  # most frames have no profile

    try:
        given, srgb = ImageCms.ImageCmsProfile(io.BytesIO(profile)), ImageCms.createProfile("sRGB")
        transform = ImageCms.buildTransform(given, srgb, mode, "RGB", ImageCms.Intent.RELATIVE_COLORIMETRIC)
    except (OSError, ImageCms.PyCMSError):
        return None
    if (
        mode == "RGB"
        and cv2.absdiff(np.asarray(transform.apply(Image.fromarray(PROBES))), PROBES).max() <= SAME
    ):
        return None
    return transform


def _primaries(data: bytes) -> int:
    if data.startswith(b"\x89PNG"):
        at = data.find(b"\0\0\0\x04cICP", 0, BOXES)
        return int.from_bytes(data[at + 8 : at + 9]) if at >= 0 else 0
    at = data.find(b"colrnclx", 0, BOXES) if data[4:8] == b"ftyp" else -1
    return int.from_bytes(data[at + 8 : at + 10]) if at >= 0 else 0
