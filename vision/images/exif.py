"""Reads from a photo's EXIF when it was taken.

The phone edition needs this too, and has no Pillow. ExifRead would run there, but it misses the time in WebP
files and in some HEIC files.
"""

import re
import struct
from datetime import datetime
from itertools import islice
from pathlib import Path

HEAD = 256 * 1024  # bytes; phones put a photo's EXIF within these
# Every format keeps EXIF as a TIFF structure, so it is found without knowing the format.
TIFF_HEADER = re.compile(rb"II\*\0|MM\0\*")
MOST_HEADERS = 8  # a phone adds a few more, for previews and depth maps
EXIF_TAGS, TIME_TAKEN, FRACTION = 0x8769, 0x9003, 0x9291


def time_taken(head: bytes) -> datetime | None:
    """The time on the camera's clock, from the first HEAD bytes of a file. None if they do not hold it."""
    for header in islice(TIFF_HEADER.finditer(head), MOST_HEADERS):
        try:
            return _parse_time(head[header.start() :])
        except (KeyError, ValueError, struct.error):
            continue  # it has no time, or only looks like such a header
    return None


def read_time_taken(path: Path) -> datetime | None:
    """Also looks at the file's end, where WebP and some writers of HEIC put the EXIF."""
    try:
        if not path.is_file():  # a pipe can be read only once
            return None
        with path.open("rb") as file:
            head = file.read(HEAD)
            file.seek(max(0, path.stat().st_size - HEAD))
            return time_taken(head) or time_taken(file.read(HEAD))
    except OSError:
        return None  # whoever opens it as a photo names the cause


def _parse_time(tiff: bytes) -> datetime:
    order = "<" if tiff.startswith(b"II") else ">"

    def number(field: bytes) -> int:
        return int(struct.unpack(order + "I", field)[0])

    def tags(start: int) -> dict[int, tuple[int, bytes]]:
        (count,) = struct.unpack_from(order + "H", tiff, start)
        entries = struct.iter_unpack(order + "HHI4s", tiff[start + 2 : start + 2 + 12 * count])
        return {tag: (length, field) for tag, _, length, field in entries}

    def text(length: int, field: bytes) -> str:
        stored = field if length <= len(field) else tiff[number(field) :]
        return stored[:length].decode("ascii", "replace").strip("\0 ")

    exif = tags(number(tags(number(tiff[4:8]))[EXIF_TAGS][1]))
    time = datetime.strptime(text(*exif[TIME_TAKEN])[:19], "%Y:%m:%d %H:%M:%S")
    fraction = text(*exif[FRACTION]) if FRACTION in exif else ""
    return time.replace(microsecond=int(fraction[:6].ljust(6, "0"))) if fraction.isdecimal() else time
