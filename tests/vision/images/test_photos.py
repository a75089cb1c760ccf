import io
import struct
import subprocess
import sys
import zlib
from importlib.util import find_spec
from pathlib import Path

import cv2
import numpy as np
import pytest
from PIL import Image, features

from tests.vision.tables import photo_of, row
from vision.images import decoding
from vision.images.photos import BadPhoto, decode, list_photos, open_picture

PHOTO = photo_of(row("r1 g1 b1"))
IMAGE = Image.fromarray(PHOTO[..., ::-1])
# What a camera stores so that each EXIF orientation shows the picture upright.
STORED_AS = {
    2: "FLIP_LEFT_RIGHT",
    3: "ROTATE_180",
    4: "FLIP_TOP_BOTTOM",
    5: "TRANSPOSE",
    6: "ROTATE_90",
    7: "TRANSVERSE",
    8: "ROTATE_270",
}
# Orientation 3, and a resolution that is written as text.
FAULTY_EXIF = b"Exif\0\0II*\0" + struct.pack("<IHHHIIHHI4sI", 8, 2, 0x112, 3, 1, 3, 0x11A, 2, 4, b"abc", 0)


def saved(image, kind, **options):
    stream = io.BytesIO()
    image.save(stream, kind, **options)
    return stream.getvalue()


def turned(orientation, kind, mode="RGB"):
    exif = Image.Exif()
    exif[0x0112] = orientation
    return saved(IMAGE.transpose(Image.Transpose[STORED_AS[orientation]]).convert(mode), kind, exif=exif)


FILES = {
    **{f"JPEG turned {number}": turned(number, "JPEG") for number in STORED_AS},
    "PNG turned": turned(6, "PNG"),
    "WebP turned": turned(8, "WEBP"),
    "CMYK turned": turned(6, "JPEG", "CMYK"),
    "progressive JPEG": saved(IMAGE, "JPEG", progressive=True),
    "JPEG with a film clip after it": turned(6, "JPEG") + b"ftypmp42" * 50,
    "PNG with alpha": saved(IMAGE.convert("RGBA"), "PNG"),
    "PNG with a palette": saved(IMAGE.quantize(255), "PNG"),
    "PNG of 16 bits": cv2.imencode(".png", PHOTO.astype(np.uint16) * 257)[1].tobytes(),
    "TIFF": saved(IMAGE, "TIFF"),
    "TIFF turned": turned(6, "TIFF"),
    "JPEG turned, with a tag of the wrong type": saved(IMAGE.rotate(180), "JPEG", exif=FAULTY_EXIF),
    "HEIC": (Path(__file__).parent / "three-circles.heic").read_bytes(),
}
FILES["HEIC of the general brand"] = FILES["HEIC"].replace(b"ftypheic", b"ftypmif1")
DECODERS = {"HEIC": find_spec("pillow_heif") is not None, "AVIF": features.check("avif")}
if DECODERS["AVIF"]:
    FILES["AVIF"] = saved(IMAGE, "AVIF", speed=10, subsampling="4:4:4")


@pytest.fixture(autouse=True)
def decoder_at_hand(request):
    for kind, present in DECODERS.items():
        if kind in request.node.name and not present:
            pytest.skip(f"no decoder for {kind} has a wheel for this computer")


@pytest.mark.parametrize("name", FILES)
def test_every_form_gives_the_upright_photo(name):
    photo = decode(FILES[name])
    assert photo.shape == PHOTO.shape
    assert cv2.absdiff(photo, PHOTO).mean() < (12 if "HEIC" in name else 4)


@pytest.mark.parametrize(("lacking", "kind"), [("HEIC", "HEIF"), ("AVIF", "AVIF")])
def test_without_a_decoder_only_that_format_is_refused(monkeypatch, lacking, kind):
    monkeypatch.setattr(decoding, "FORMATS", [one for one in decoding.FORMATS if one != kind])
    with pytest.raises(BadPhoto, match=f"no decoder for .*{lacking}"):
        decode(FILES[lacking])
    others = [data for name, data in FILES.items() if lacking not in name and DECODERS.get(name[:4], True)]
    assert {decode(data).shape for data in others} == {PHOTO.shape}


def test_photos_are_read_where_pillow_heif_cannot_be_imported():
    script = "import sys; sys.modules['pillow_heif'] = None; from vision.images.photos import decode"
    script += "; print(decode(sys.stdin.buffer.read()).shape)"
    printed = subprocess.check_output([sys.executable, "-c", script], input=FILES["PNG turned"])
    assert printed.decode().strip() == str(PHOTO.shape)


def test_sixteen_bit_grey_keeps_its_tones():
    grey = cv2.cvtColor(PHOTO, cv2.COLOR_BGR2GRAY)
    photo = decode(cv2.imencode(".png", grey.astype(np.uint16) * 257)[1].tobytes())
    assert np.array_equal(photo[..., 1], grey)


def test_what_is_transparent_becomes_a_white_table():
    assert decode(saved(Image.new("RGBA", (40, 30), (9, 9, 9, 0)), "PNG")).min() == 255


@pytest.mark.parametrize(
    ("kind", "tail"), [("JPEG", b""), ("JPEG", b"more"), ("BMP", b""), ("PNG", b""), ("WEBP", b"")]
)
def test_a_huge_photo_is_shrunk_and_says_by_how_much(kind, tail, tmp_path):
    (exif := Image.Exif())[0x0112] = 1 if kind == "BMP" else 6
    size = (8400, 600) if kind == "BMP" else (600, 8400)
    (path := tmp_path / "huge").write_bytes(saved(IMAGE.resize(size), kind, exif=exif) + tail)
    picture = open_picture(path)
    assert (picture.photo.shape, picture.shrunk) == ((150, 2100, 3), 4)


def png_header(width, height):
    chunks = [b"IHDR" + struct.pack(">IIBBBBB", width, height, 8, 2, 0, 0, 0), b"IDAT"]
    return b"\x89PNG\r\n\x1a\n" + b"".join(
        struct.pack(">I", len(c) - 4) + c + struct.pack(">I", zlib.crc32(c)) for c in chunks
    )


BAD = {
    "empty": (b"", "empty"),
    "text": (b"Ann 12, Ben 9", "not a picture"),
    "a video": (b"\0\0\0\x14ftypisom\0\0\0\0mp41", "not a picture"),
    "half a JPEG": (saved(IMAGE, "JPEG")[:9000], "damaged"),
    "half a PNG": (saved(IMAGE, "PNG")[:9000], "damaged"),
    "half a HEIC": (FILES["HEIC"][:900], "damaged|not a picture"),
    "too many pixels": (png_header(10_000, 10_000), "more than 70 megapixels"),
    "far too many pixels": (png_header(60_000, 60_000), "too large"),
    "a speck": (saved(Image.new("RGB", (1, 1)), "PNG"), "too small"),
}


@pytest.mark.parametrize("name", BAD)
def test_a_bad_file_is_refused_with_its_cause(name):
    data, cause = BAD[name]
    with pytest.raises(BadPhoto, match=cause):
        decode(data)


@pytest.mark.parametrize("name", ["JPEG turned 6", "PNG turned", "WebP turned", "TIFF", "HEIC"])
def test_a_damaged_file_gives_a_photo_or_a_refusal(name):
    rng = np.random.default_rng(0)
    for _ in range(40):
        data = np.frombuffer(FILES[name], np.uint8).copy()
        data[rng.integers(0, rng.choice([60, 700]), 3)] = rng.integers(0, 256, 3)
        try:
            photo = decode(data.tobytes())
        except BadPhoto:
            continue
        assert (photo.dtype, photo.shape[2]) == (np.uint8, 3)


def test_a_folder_gives_its_photos_in_natural_order(tmp_path):
    for name in ("10.jpg", "2.JPG", "1 Züge.HEIC", "notes.txt", "game.json", "._2.JPG", "Thumbs.db"):
        (tmp_path / name).touch()
    (tmp_path / "3.jpg").mkdir()
    assert [path.name for path in list_photos(tmp_path)] == ["1 Züge.HEIC", "2.JPG", "10.jpg"]
