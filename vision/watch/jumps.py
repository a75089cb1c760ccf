"""Tells a small board that has moved in the picture from other tiles that a survey has taken for it."""

from scorer.tiles import Board
from vision.locate.register import BY_CHANCE, agreeing, moved
from vision.watch.area import Area
from vision.watch.cell import CellState
from vision.watch.hands import Hands, is_a_hand
from vision.watch.occlusion import left_alone
from vision.watch.survey import JUMPED, Survey


def is_false_jump(area: Area, hands: Hands, scored: Board, survey: Survey) -> bool:
    """Whether tiles that were found elsewhere agree too little to outweigh what the board's place shows.

    One or two tiles recur in any hand. They are the board only once it has plainly left its place.
    """
    lying, found = area.lying, survey.tiles
    if not lying or not found:
        return False
    agreed = agreeing(lying, found)
    if len(agreed) >= BY_CHANCE or moved(lying, found, area.plane()) <= JUMPED:
        return False
    if is_a_hand(found, survey.reading) or any(hands.tile_at(one) == one.tile for one in found.values()):
        return True
    if area.in_sight or not all(left_alone(area, cell) for cell in lying):
        return True
    # After the camera has moved, the old place can look covered for good. So a whole board is believed.
    whole = agreed >= (scored or lying).keys()
    return not (whole or lying.keys() <= area.by_state[CellState.BLANK] | area.by_state[CellState.EMPTY])
