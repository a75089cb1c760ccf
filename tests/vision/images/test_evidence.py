import numpy as np
import pytest

from vision.images.board_crops import LARGEST_EVIDENCE, encode_within_budget
from vision.images.photos import decode


@pytest.mark.parametrize(("side", "shrinks"), [(32, False), (1500, True)])
def test_a_kept_photo_is_small(side, shrinks):
    kept = encode_within_budget(np.random.default_rng(0).integers(0, 256, (side, side, 3), dtype=np.uint8))
    assert len(kept) <= LARGEST_EVIDENCE
    assert (len(decode(kept)) < side) == shrinks
