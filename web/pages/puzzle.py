"""A puzzle being solved. The page holds its board and its tiles, and sends them with each tap."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from flask import render_template

from scorer.formats.public_json import Json
from scorer.messages import Message, Refusal
from scorer.review.turns import top_moves
from scorer.rules.referee import judge_in_play
from scorer.tiles import Board, Tile, rim
from web.games.profiles import Help
from web.pages.coaching import STEPS
from web.pages.drawing import draw_move, render_board
from web.pages.sketch import Sketch, apply_action, sketch_json


def render_puzzle(board: Board, hand: Sequence[Tile], step: Help, fields: Json) -> Json:
    """With a hint's last step and nothing laid or chosen, the answer is laid."""
    target, answers = top_moves(board, hand)
    if not answers:
        raise Refusal(Message("None of these tiles fits on this board."))
    answer, sketch = answers[0], lay_from_hand(board, hand, fields)
    if step is Help.MOVE and "sketch" not in fields:
        sketch = replace(sketch, new=dict(answer))
    verdict = judge_in_play(board, sketch.move)
    solved = verdict.points >= target
    if solved or (len(sketch.new) == len(hand) and "pick" in fields.get("action", {})):
        sketch = replace(sketch, cursor=None)
    here = dict(answer).keys() - sketch.new.keys() if step in (Help.PLACE, Help.MOVE) and not solved else ()
    free = rim([*board, *sketch.new])
    drawing = draw_move(board, sketch.move, verdict, free=free, here=here, cursor=[sketch.cursor])
    values = {
        "hand": hand,
        "sketch": sketch,
        "verdict": verdict,
        "target": target,
        "solved": solved,
        "step": step,
        "further": STEPS[min(STEPS.index(step) + 1, len(STEPS) - 1)],
        "answer": answer,
        "answer_verdict": judge_in_play(board, answer),
    }
    return {
        "sketch": sketch_json(sketch),
        "solved": solved,
        "board": render_board(drawing, tappable=True),
        "regions": {
            name: render_template(f"parts/{name}.html", **values) for name in ("puzzle-tiles", "puzzle-said")
        },
    }


def lay_from_hand(board: Board, hand: Sequence[Tile], fields: Json) -> Sketch:
    """The sketch after its action, unless that takes a tile that is not there to be taken."""
    sketch = apply_action(fields, board)
    if not within(sketch, hand):
        sketch = apply_action({**fields, "action": {}}, board)
    if not within(sketch, hand):
        raise Refusal(Message("Lay only the tiles of the puzzle."))
    return sketch


def within(sketch: Sketch, hand: Sequence[Tile]) -> bool:
    return Counter([*sketch.new.values(), *filter(None, [sketch.held])]) <= Counter(hand)
