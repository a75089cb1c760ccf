"""Tells from a file's container whether it is a video, and whether it is complete.

OpenCV's decoder can tell neither. It plays photos and text files, it cannot open an MP4 that ends before its
index, and it reports too few frames for a trimmed video as it does for one that is cut off.
"""

import re
import struct
from pathlib import Path
from typing import BinaryIO

MATROSKA = b"\x1a\x45\xdf\xa3"
SIGNATURES = (
    rb".{4}ftyp(iso.|mp4.|avc1|qt  |3g..|M4V |XAVC)",  # by brand, because HEIC and AVIF are such boxes too
    rb"RIFF.{4}AVI ",
    MATROSKA,
    rb"(G.{187}){3}|(.{4}G.{187}){3}",  # the packets of a transport stream; camcorders put a time before each
    rb"\0{2,3}\x01[\x06\x09\x27\x40\x46\x67\xb3\xba]",  # a bare stream's first start code
)
HEAD = 1024  # bytes
MOST_BOXES = 100_000  # a fragmented MP4 has a few for each second


def begins_like_video(path: Path) -> bool:
    try:
        if not path.is_file():  # a pipe can be read only once
            return False
        with path.open("rb") as file:
            head = file.read(HEAD)
    except OSError:
        return False  # whoever opens it as a photo names the cause
    return any(re.match(signature, head, re.DOTALL) for signature in SIGNATURES)


def is_cut_short(path: Path) -> bool:
    """Whether the file has fewer bytes than it says. Transport streams and bare streams do not say."""
    size = path.stat().st_size
    with path.open("rb") as file:
        head = file.read(HEAD)
        if head[4:8] == b"ftyp":
            return _length_of_boxes(file) > size
    if head.startswith(b"RIFF"):
        stated = int.from_bytes(head[4:8], "little")
        return stated != 0xFFFFFFFF and stated + 8 > size
    return head.startswith(MATROSKA) and _length_of_matroska(head) > size


def _length_of_boxes(file: BinaryIO) -> int:
    """Where the last box with pictures or their index ends. Some cameras append other data."""
    start = needed = 0
    for _ in range(MOST_BOXES):
        file.seek(start)
        if len(header := file.read(16)) < 16:
            break
        length, kind, long_length = struct.unpack(">I4sQ", header)
        length = long_length if length == 1 else length
        if not 8 <= length < 2**48:
            break
        start += length
        if kind in (b"mdat", b"moov", b"moof"):
            needed = start
    return needed


def _length_of_matroska(head: bytes) -> int:
    """Where its second element, the segment, ends. 0 for a recording that was written as a stream."""
    end = 0
    for _ in range(2):
        at = end + len(MATROSKA)  # both have an id of four bytes
        if at >= len(head) or not head[at]:
            return 0
        width = 9 - head[at].bit_length()
        unknown = 2 ** (7 * width) - 1
        length = int.from_bytes(head[at : at + width]) & unknown
        if length == unknown:
            return 0
        end = at + width + length
    return end
