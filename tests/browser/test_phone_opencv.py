"""The phone edition's stand-in for `cv2` gives what the real one gives."""

import io
import json
from pathlib import Path

import cv2
import numpy as np
import pytest
from PIL import ExifTags, Image
from playwright.sync_api import Error

from lab.benchmark.phone_tab import start_python
from tests.browser import opencv_calls
from tests.browser.opencv_calls import CALLS, outcome
from tests.web.phone.test_shipping import uses_of_cv2
from vision.images.photos import decode

DECODE = """async (bytes) => {
  const { pictureIn } = await import("./shell/pictures.js");
  python.globals.set("picture", await pictureIn(new Uint8Array(bytes), "image/jpeg"));
  return JSON.parse(python.runPython(`
import json
from web.phone.browser import Browser
host = Browser(None)
host.picture = picture
json.dumps(host.decode(b"", 10**8).ravel().tolist())
`));
}"""

PRODUCTS = """
import numpy as np
from web.phone.browser import Browser
from web.phone.products import _multiplier, multiply
one, other = (np.sin(np.arange(96 * rows, dtype="f")).reshape(rows, 96) for rows in (72, 50))
other = other.T
"""
FRAMES = """
import cv2, numpy as np
def frame_of(level):
    frame = np.full((8, 8, 3), level, np.uint8)
    frame.flags.writeable = False
    return frame
def darkest(level):
    frame = frame_of(level)
    return int(cv2.flip(frame, 1).min()), int(cv2.pyrDown(frame).min())
"""


@pytest.fixture(scope="module")
def page_with_python(visited):
    profile = visited("site")
    with profile.context.new_page() as page:
        start_python(page, profile.url)
        yield page


@pytest.fixture
def python(page_with_python):
    return lambda code: page_with_python.evaluate("(code) => python.runPython(code)", code)


def test_every_function_gives_the_same(python):
    assert {name for name, _ in uses_of_cv2() if not isinstance(getattr(cv2, name), int)} <= CALLS.keys()
    python(Path(opencv_calls.__file__).read_text(encoding="utf-8") + "\nimport json")
    differing = []
    for name, (_, tolerance) in CALLS.items():
        there, here = json.loads(python(f"json.dumps(outcome({name!r}))")), outcome(name)
        for (kind, values), (true_kind, true) in zip(there, here, strict=True):
            if (kind, np.shape(values)) != (true_kind, np.shape(true)):
                differing.append((name, kind, np.shape(values), true_kind, np.shape(true)))
            elif (apart := np.abs(np.subtract(values, true)).max()) > tolerance:
                differing.append((name, apart))
    assert differing == []


def test_the_hosts_product_is_numpys_and_leaves_that_alone(python):
    python(PRODUCTS)
    assert python("float(np.abs(multiply(one, other) - one @ other).max())") < 1e-4
    assert python("_multiplier.cache_info().currsize") == 1
    assert python("isinstance(np.matmul, np.ufunc) and Browser(None).model()._multiply is multiply")


def test_every_constant_is_the_same(python):
    used = {name: getattr(cv2, name) for name, _ in uses_of_cv2() if isinstance(getattr(cv2, name), int)}
    assert "INTER_AREA" in used
    assert {name: python(f"import cv2; cv2.{name}") for name in used} == used


def test_opencvs_copy_of_a_frame_serves_only_that_frame(python):
    python(FRAMES)
    assert python("str([darkest(level) for level in (3, 4, 5)])") == "[(3, 3), (4, 4), (5, 5)]"
    assert python("int(cv2.absdiff(frame_of(9), frame_of(2)).max())") == 7


def test_a_picture_is_decoded_upright_and_as_bgr(page_with_python):
    (exif := Image.Exif())[ExifTags.Base.Orientation] = 6
    Image.fromarray(opencv_calls.COLOR[:71, :95]).save(jpeg := io.BytesIO(), "JPEG", exif=exif, subsampling=0)
    there = np.array(page_with_python.evaluate(DECODE, list(jpeg.getvalue())))
    assert np.abs(there - decode(jpeg.getvalue()).ravel()).max() <= 2


def test_what_is_missing_or_misused_is_named(python):
    with pytest.raises(Error, match=r"has no cv2\.Canny\. Add it to web/phone/opencv"):
        python("import cv2; cv2.Canny")
    with pytest.raises(Error, match=r"cv2\.absdiff: .*[Ss]ize"):
        python("import numpy as np; cv2.absdiff(np.zeros((9, 9)), np.zeros((7, 7)))")
