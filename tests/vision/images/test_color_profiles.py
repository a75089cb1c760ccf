import io
import struct

import numpy as np
import pytest
from PIL import Image, ImageCms, PngImagePlugin, features

from vision.images.photos import decode

SRGB = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
P3_COLORANTS = {
    b"rXYZ": (0.5151, 0.2412, -0.0011),
    b"gXYZ": (0.292, 0.6922, 0.0419),
    b"bXYZ": (0.1571, 0.0666, 0.7841),
}
RED_IN_P3, RED = (202, 56, 47), (220, 30, 35)


def display_p3():
    """sRGB's profile, with other primaries in place of its own."""
    profile = bytearray(SRGB)
    for tag, xyz in P3_COLORANTS.items():
        (at,) = struct.unpack_from(">I", profile, profile.index(tag) + 4)
        struct.pack_into(">3i", profile, at + 8, *(round(value * 2**16) for value in xyz))
    return bytes(profile)


def read_back(color, form, **options):
    Image.new("RGB", (64, 300), color).save(saved := io.BytesIO(), form, **options)
    return decode(saved.getvalue())[-1, 0, ::-1].tolist()


@pytest.mark.parametrize("form", ["JPEG", "PNG", "WEBP", "TIFF", "AVIF", "HEIF"])
def test_display_p3_is_honoured_in_every_format(form):
    if form == "HEIF":
        pytest.importorskip("pillow_heif").register_heif_opener()
    if form == "AVIF" and not features.check("avif"):
        pytest.skip("this Pillow has no AVIF")
    quality = {} if form == "TIFF" else {"quality": 100}
    assert read_back(RED_IN_P3, form, icc_profile=display_p3(), **quality) == pytest.approx(RED, abs=6)


def test_a_heic_may_name_its_primaries_by_number():
    pytest.importorskip("pillow_heif").register_heif_opener()
    options = {
        "color_primaries": 12,
        "transfer_characteristics": 13,
        "save_nclx_profile": True,
        "quality": 100,
    }
    assert read_back(RED_IN_P3, "HEIF", **options) == pytest.approx(RED, abs=6)


def test_a_png_may_name_its_primaries_by_number():
    (chunks := PngImagePlugin.PngInfo()).add(b"cICP", bytes([12, 13, 0, 1]))
    assert read_back(RED_IN_P3, "PNG", pnginfo=chunks) == pytest.approx(RED, abs=6)


@pytest.mark.parametrize("profile", [SRGB, b"no profile", SRGB[:200]], ids=["sRGB", "junk", "cut short"])
def test_other_profiles_change_nothing(profile):
    assert np.array_equal(read_back(RED, "PNG", icc_profile=profile), RED)
