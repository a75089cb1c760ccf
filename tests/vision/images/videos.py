"""Small videos, made on the spot."""

import struct

import cv2
import numpy as np
import pytest

RATE, SECONDS = 10, 6
CODECS = {".avi": "MJPG", ".mkv": "MJPG", ".mp4": "mp4v", ".ts": "mp4v"}


def write_video(path, frames=None, rate=RATE):
    """Of noise unless told, so that every frame takes about as many bytes."""
    if frames is None:
        frames = np.random.default_rng(0).integers(0, 256, (RATE * SECONDS, 48, 64, 3), np.uint8)
    codec = cv2.VideoWriter.fourcc(*CODECS[path.suffix])
    writer = cv2.VideoWriter(str(path), codec, rate, frames[0].shape[1::-1])
    if not writer.isOpened():
        pytest.skip(f"this OpenCV cannot write {path.suffix}")
    for frame in frames:
        writer.write(frame)
    writer.release()
    return path


def index_first(data):
    """An MP4 as it is made for the web: the index before the pictures, so that a part of it plays."""
    pictures, index = data.index(b"mdat") - 4, data.rindex(b"moov") - 4
    moved = bytearray(data[index:])
    table = moved.index(b"stco") + 8
    for entry in range(*struct.unpack_from(">I", moved, table)):
        place = table + 4 + 4 * entry
        struct.pack_into(">I", moved, place, struct.unpack_from(">I", moved, place)[0] + len(moved))
    return data[:pictures] + moved + data[pictures:index]


def bare_h264(greys):
    """One frame of 16 x 16 for each grey, stored without compression. OpenCV cannot write H.264."""

    def packed(bits):
        bits = bits.replace(" ", "")
        bits += "0" * (-len(bits) % 8)
        return int(bits, 2).to_bytes(len(bits) // 8)

    sequence = b"\x67\x42\x00\x0a" + packed("1 1 011 1 0 1 1 1 0 0 0 1")
    picture = b"\x68" + packed("1 1 0 0 1 1 1 0 00 1 1 1 0 0 0 1")
    frames = [
        b"\x65" + packed(f"1 011 1 0000 {'010' if number % 2 else '1'} 00 1 000011010")
        + bytes([grey] * 256 + [128] * 128) + b"\x80"
        for number, grey in enumerate(greys)
    ]  # fmt: skip
    return b"".join(b"\0\0\0\x01" + unit for unit in [sequence, picture, *frames])
