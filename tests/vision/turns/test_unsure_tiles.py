import pytest

from tests.vision.tables import row, tile
from vision.turns.changes import Seen
from vision.turns.evidence.unsure_tiles import overrules


@pytest.mark.parametrize(
    ("name", "confidence", "expected"),
    [("y1", 0.85, False), ("y1", 0.9, True), ("o1", 0.95, False), ("o1", 0.99, True)],
)
def test_a_later_reading_that_makes_a_foul_must_be_surer(name, confidence, expected):
    assert overrules(row("o1 g1 r1"), Seen((2, 0), ((tile(name), confidence),), 1)) == expected
