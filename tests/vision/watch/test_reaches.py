"""The side from which real arms come, in films that lie outside the repository."""

import json

import numpy as np
import pytest

from tests.vision.test_corpus import CORPUS
from vision.geometry.poses import Poses
from vision.images.video import video_frames
from vision.watch.frames import Footage

FILMS = sorted((CORPUS / "reaches").glob("*.mp4"))
WITHIN = 30  # degrees
LANDS_AFTER = 0.3  # seconds from a tile's showing to the search for its arm


def errors_in(path):
    labels, footage = json.loads(path.with_suffix(".json").read_text()), Footage()
    reaches = labels["reaches"]
    for frame, now, _ in video_frames(path):
        footage.take(frame, now)
        if reaches and now >= reaches[0]["at"] + LANDS_AFTER:
            reach, *reaches = reaches
            tile = Poses(np.array([reach["pixel"]], float), labels["pitch"] * np.eye(2)[None])
            middle = Poses(np.divide([frame.shape[1::-1]], 2), tile.bases)  # the labels' sides are from there
            arm = footage.arm(footage.steadier.steady(tile), reach["at"], reach["at"], middle)
            yield abs((arm.side - reach["side"] + 180) % 360 - 180) if arm else 180


@pytest.mark.skipif(not FILMS, reason="the corpus of real films is absent")
def test_every_real_arm_is_given_its_side():
    errors = [error for path in FILMS for error in errors_in(path)]
    assert len(errors) == 19
    assert max(errors) <= WITHIN, errors
