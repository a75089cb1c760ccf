"""Says when to survey. A reading of the whole frame costs as much as the watching of fifty frames."""

import math

from scorer.tiles import HAND_SIZE
from vision.watch.board import WatchedBoard
from vision.watch.frames import Footage

# Seconds between two surveys.
SOONEST = 0.45
SEEKING = 1.5  # while the board is not in sight, and the picture has changed
OPENING = 5.0  # while so few tiles lie there that they may be somebody's hand
ROUTINE = 25.0

CALM = 0.15  # seconds without a movement, which is more than one frame


class SurveyTimer:
    def __init__(self, footage: Footage) -> None:
        self._footage = footage
        self._surveyed_at = -math.inf
        self._asked = True

    def ask(self) -> None:
        """Something has happened that calls for a survey, as soon as the picture is calm."""
        self._asked = True

    def restart(self) -> None:
        self._surveyed_at, self._asked = self._footage.now, False
        self._footage.mark()

    def is_due(self, board: WatchedBoard | None, seeking: bool) -> bool:
        """`seeking` says that the board is lost, or that what was found may not be the board."""
        now = self._footage.now
        waited = now - self._surveyed_at
        if waited < SOONEST:
            return False
        if self._asked:
            return waited >= SEEKING or self._footage.stirred_at < now
        if board is None:
            return self._picture_is_new(waited, SOONEST)
        area = board.area
        hidden = area.mostly_hidden_since is not None and now - area.mostly_hidden_since >= SEEKING
        if (seeking or hidden) and self._picture_is_new(waited, SEEKING):
            return True
        if not area.in_sight:
            return False
        period = OPENING if len(area.lying) <= HAND_SIZE else ROUTINE
        calm = area.thumbnails.moved_at.max() < now - SOONEST
        return waited >= (period if calm else 2 * period) or (
            (waited >= SEEKING or not seeking) and board.wants_survey()
        )

    def _picture_is_new(self, waited: float, least: float) -> bool:
        footage = self._footage
        changed, calm = footage.changed_since_mark(), footage.stirred_at < footage.now - CALM
        return waited >= (2 * SEEKING if changed else OPENING) or (changed and calm and waited >= least)
