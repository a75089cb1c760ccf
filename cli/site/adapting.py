"""The changes to OpenCV's and ONNX Runtime's browser builds. Both spare a phone's memory."""

import re

from cli.site.packages import Files

START, END = "binaryDecode('", "')}function getBinarySync"
ESCAPES = {"n": "\n", "r": "\r"}
RESERVED = b"initial:256,maximum:%d,shared"  # in pages of 64 KB
MOST_PAGES = 4096  # 256 MB; ONNX Runtime stays within its first 16 for a whole game


def script_and_binary(whole: bytes) -> Files:
    """OpenCV holds its WebAssembly as a string, one character a byte. That costs several times its size."""
    before, rest = whole.decode().split(START, 1)
    text, after = rest.split(END)
    binary = re.sub(r"\\(.)", lambda escape: ESCAPES.get(escape[1], escape[1]), text).encode("latin-1")
    script = f"{before}globalThis.opencvBinary{END[2:]}{after}"
    return {"opencv.js": script.encode(), "opencv.wasm": binary}


def with_less_memory(script: bytes) -> bytes:
    """ONNX Runtime reserves 4 GB at once, because its memory is shared. An iPhone may refuse that."""
    before, after = script.split(RESERVED % 2**16)
    return before + RESERVED % MOST_PAGES + after
