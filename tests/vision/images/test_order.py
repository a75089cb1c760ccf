import io
import random
from datetime import datetime

import pytest
from PIL import Image

from vision.images.exif import HEAD, read_time_taken, time_taken
from vision.images.order import order_photos


def at(minute):
    return datetime(2026, 12, 20, 19, minute)


def untimed(*names):
    return [(name, None) for name in names]


def chat(*times):
    return untimed(*(f"WhatsApp Image 2026-12-{time}.jpeg" for time in times))


# The photos as they were taken, and whether that order can be known.
GAMES = {
    "the counter rolls over": ([("IMG_9999.JPG", at(1)), ("IMG_0001.JPG", at(2))], True),
    "two phones": ([("IMG_7.HEIC", at(1)), ("DSC_3.jpg", at(2)), ("IMG_8.HEIC", at(3))], True),
    "past noon": (chat("20 at 11.59.00 AM", "20 at 12.55.01 PM", "20 at 1.01.02 PM"), True),
    "past midnight": (chat("20 at 11.58.00 PM", "21 at 12.01.00 AM", "21 at 1.00.00 AM"), True),
    "Spanish": (chat("20 a las 12.55.01 p. m.", "20 a las 1.01.02 p.\u00a0m."), True),
    "a Mac's narrow space": (chat("20 at 12.55.01\u202fPM", "20 at 1.01.02\u202fPM"), True),
    "two in one second": (chat("20 at 12.55.01 PM", "20 at 1.01.02 PM", "20 at 1.01.02 PM (1)"), False),
    "several programs": (
        untimed("signal-2026-12-20-190100.jpg", "photo_2026-12-20_19-02-00.jpg", "IMG_20261220_190300.jpg"),
        True,
    ),
    "one came by chat": ([("b.jpg", at(1)), *chat("20 at 7.02.00 PM"), ("a.jpg", at(3))], True),
    "names in UTC, one without EXIF": (
        [("PXL_20261220_180100123.jpg", at(1)), ("PXL_20261220_180200456.jpg", None)],
        True,
    ),
    "numbers": (untimed("1.jpg", "2.JPG", "10.jpg"), False),
    "numbers that are no times": (untimed("20261399_999998.jpg", "20261399_999999.jpg"), False),
    "a clock that stands still": ([("2.jpg", at(0)), ("10.jpg", at(0))], False),
    "one without a time": ([("98.jpg", at(1)), ("99.jpg", None), ("01.jpg", at(3))], False),
    "no photos": ([], True),
}


@pytest.mark.parametrize(("photos", "known"), GAMES.values(), ids=GAMES)
def test_photos_go_in_the_order_in_which_they_were_taken(photos, known):
    for given in photos, photos[::-1], photos[1:] + photos[:1]:
        order = order_photos(given)
        assert ([given[place] for place in order.places], order.known) == (photos, known)


def test_a_given_order_outranks_names_but_not_times():
    assert order_photos(untimed("b.jpg", "a.jpg"), as_given=True).places == (0, 1)
    assert order_photos([("a.jpg", at(2)), ("b.jpg", at(1))], as_given=True).places == (1, 0)


def stamped(kind, time="2026:12:20 19:05:00", fraction=None, endian="<", size=(32, 32)):
    exif = Image.Exif()
    exif.endian = endian
    exif[0x0132] = "2030:01:01 00:00:00"  # when it was last edited
    exif[0x8769] = {0x9003: time} | ({0x9291: fraction} if fraction else {})
    picture = Image.frombytes("L", size, random.Random(0).randbytes(size[0] * size[1]))
    picture.save(stream := io.BytesIO(), kind, exif=exif.tobytes(), lossless=True)
    return stream.getvalue()


FILES = {
    "JPEG": (stamped("JPEG"), at(5)),
    "big-endian": (stamped("JPEG", endian=">"), at(5)),
    "the head alone": (stamped("JPEG")[:300], at(5)),
    "PNG": (stamped("PNG"), at(5)),
    "WebP": (stamped("WEBP"), at(5)),
    "a short fraction": (stamped("JPEG", fraction="25"), at(5).replace(microsecond=250_000)),
    "a long fraction": (stamped("JPEG", fraction="1234567"), at(5).replace(microsecond=123_456)),
    "after a false header": (b"II*\0\xff\xff\xff\xff" + stamped("JPEG"), at(5)),
    "a clock never set": (stamped("JPEG", "0000:00:00 00:00:00"), None),
    "no picture": (b"Ann 12, Ben 9", None),
}


@pytest.mark.parametrize(("head", "time"), FILES.values(), ids=FILES)
def test_the_time_taken_comes_from_the_first_bytes(head, time):
    assert time_taken(head) == time


def test_a_heic_tells_its_time():
    pytest.importorskip("pillow_heif").register_heif_opener()
    assert time_taken(stamped("HEIF")) == at(5)


def test_damaged_exif_gives_a_time_or_none():
    chance, found = random.Random(0), set()
    for _ in range(2000):
        head = bytearray(FILES["JPEG"][0][: chance.randrange(20, 300)])
        head[chance.randrange(len(head))] = chance.randrange(256)
        found.add(type(time_taken(bytes(head))))
    assert found == {datetime, type(None)}


def test_a_file_may_keep_its_time_at_the_end(tmp_path):
    (path := tmp_path / "large.webp").write_bytes(stamped("WEBP", size=(800, 800)))
    assert (time_taken(path.read_bytes()[:HEAD]), read_time_taken(path)) == (None, at(5))
    assert read_time_taken(tmp_path / "absent.jpg") is None
