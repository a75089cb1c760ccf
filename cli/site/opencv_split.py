"""Takes OpenCV's browser build apart, to spare a phone's memory. It is published in one piece only."""

import re

from cli.site.packages import Files

START, END = "binaryDecode('", "')}function getBinarySync"
ESCAPES = {"n": "\n", "r": "\r"}


def script_and_binary(whole: bytes) -> Files:
    """OpenCV holds its WebAssembly as a string, one character a byte. That costs several times its size."""
    before, rest = whole.decode().split(START, 1)
    text, after = rest.split(END)
    binary = re.sub(r"\\(.)", lambda escape: ESCAPES.get(escape[1], escape[1]), text).encode("latin-1")
    script = f"{before}globalThis.opencvBinary{END[2:]}{after}"
    return {"opencv.js": script.encode(), "opencv.wasm": binary}
