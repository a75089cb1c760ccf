"""Tiles, verdicts and turns as the JSON that other programs read."""

from collections.abc import Callable
from typing import Any, TypeAlias

from scorer.game.game import Game
from scorer.game.pairs import pair_on
from scorer.game.table import Table, Turn
from scorer.rules.referee import Fault, Verdict
from scorer.tiles import Board, Cell, Move, Tile

Json: TypeAlias = dict[str, Any]
Translate: TypeAlias = Callable[[str], str]


def tile_json(tile: Tile) -> Json:
    return {"color": tile.color.value, "shape": tile.shape.value}


def cell_json(cell: Cell) -> Json:
    return {"x": cell[0], "y": cell[1]}


def move_json(move: Move) -> list[Json]:
    return [cell_json(cell) | tile_json(tile) for cell, tile in move]


def board_json(board: Board) -> list[Json]:
    return move_json(sorted(board.items()))


def fault_json(fault: Fault, translate: Translate = str) -> Json:
    return {
        "reason": fault.reason.value,
        "cells": [list(cell) for cell in fault.cells],
        "sentence": fault.sentence.render(translate),
    }


def verdict_json(verdict: Verdict, translate: Translate = str) -> Json:
    return {
        "legal": verdict.legal,
        "points": verdict.points,
        "qwirkles": verdict.qwirkles,
        "reasons": [reason.value for reason in verdict.reasons],
        "lines": [
            {"cells": [list(cell) for cell in line.cells], "points": line.points, "qwirkle": line.qwirkle}
            for line in verdict.lines
        ],
        "faults": [fault_json(fault, translate) for fault in verdict.faults],
    }


def turn_json(table: Table, turn: Turn) -> Json:
    return {
        "player": table.players[turn.player],
        "tiles": move_json(turn.tiles),
        "points": turn.points,
        "bonus": turn.bonus,
    }


def game_json(game_id: str, game: Game) -> Json:
    return {
        "id": game_id,
        "version": game.version,
        "variant": game.variant.name,
        "next": game.players[game.next],
        "bag": game.bag,
        "over": game.over,
        "ending": game.ending and game.ending.value,
        "order": [game.players[seat] for seat in game.order],
        "winners": [game.players[seat] for seat in game.winners],
        "play_to": game.play_to,
        "reroll_ends_turn": game.rules.reroll_ends_turn,
        "players": [
            {"name": name, "total": game.totals[seat]}
            | ({"head_start": points} if (points := game.rules.head_start(seat)) else {})
            | ({"left": True} if seat in game.left else {})
            | ({"pair": list(pair)} if (pair := pair_on(name, game.rules.pairs)) else {})
            for seat, name in enumerate(game.players)
        ],
        "board": board_json(game.board),
        "turns": [turn_json(game, turn) for turn in game.turns],
    }
