"""Boards, verdicts and score pads for the terminal."""

from collections.abc import Iterable
from itertools import pairwise

from rich.table import Table
from rich.text import Text

from scorer.game.game import Game
from scorer.game.pad import rounds, turn_word
from scorer.game.table import Turn
from scorer.rules.referee import Verdict
from scorer.tiles import Board, Cell, Color, Shape, Tile

GLYPHS = dict(zip(Shape, "●■◆♣✦✹", strict=True))
INKS = dict(zip(Color, ["#ff4b45", "#ff9a2e", "#ffe23d", "#3fcf62", "#45a2ff", "#bd7dff"], strict=True))
WIDEST_GAP = 8  # empty rows or columns drawn between tiles; a mistyped coordinate leaves thousands
# The squares drawn for each tile, at most. Two lines of 54 tiles at a right angle need 28.
MOST_SQUARES, SPARE_SQUARES = 30, 400


def tile_text(tile: Tile, marked: bool = False) -> Text:
    """The shape with its colour's initial, so that it also reads without colour."""
    face = GLYPHS[tile.shape] + tile.color[0].upper()
    if marked:
        return Text(f"[{face}]", style=f"bold {INKS[tile.color]} on grey27")
    return Text(f" {face} ", style=f"{INKS[tile.color]} on grey7")


def board_picture(board: Board, marked: Iterable[Cell] = ()) -> Text:
    """The board, with the marked cells in brackets. Tiles that lie scattered are listed instead."""
    marks = set(marked)
    cells = marks | set(board)
    if not cells:
        return Text("(no tiles)", style="dim")

    def square(cell: Cell) -> Text:
        if cell in board:
            return tile_text(board[cell], cell in marks)
        return Text("[  ]") if cell in marks else Text("  · ", style="dim")

    columns, rows = span(x for x, _ in cells), span(y for _, y in cells)
    if len(columns) * len(rows) > MOST_SQUARES * len(cells) + SPARE_SQUARES:
        return Text("\n").join(Text.assemble(square((x, y)), f" {x},{y}") for x, y in sorted(cells))
    return Text("\n", no_wrap=True).join(Text().join(square((x, y)) for x in columns) for y in rows)


def span(used: Iterable[int]) -> list[int]:
    places = sorted(set(used))
    return [n for low, high in pairwise(places) for n in range(low, min(high, low + WIDEST_GAP))] + places[
        -1:
    ]


def verdict_text(verdict: Verdict) -> Text:
    if not verdict.legal:
        sentences = dict.fromkeys(str(fault.sentence) for fault in verdict.faults)
        return Text.assemble(("Not legal. ", "bold red"), " ".join(sentences))
    addends = " + ".join(str(line.points) for line in verdict.lines) + " = " if len(verdict.lines) > 1 else ""
    points = f"{verdict.points} point{'' if verdict.points == 1 else 's'}"
    return Text.assemble(("Legal: ", "bold green"), addends, points, " Qwirkle!" * verdict.qwirkles)


def score_table(game: Game) -> Table:
    """The score pad: a column for each player, with each turn's points and the running total."""
    table = Table(show_footer=True)
    table.add_column("Round", "Total", justify="right", style="dim")
    for seat, name in enumerate(game.players):
        table.add_column(
            Text(f"{name} (left)" if seat in game.left else name), str(game.totals[seat]), justify="right"
        )
    for number, row in enumerate(rounds(game), 1):
        table.add_row(str(number), *(turn_text(box.turn, box.total) if box else "" for box in row))
    if game.over:
        table.caption = Text(" and ".join(game.players[seat] for seat in game.winners) + " won")
    return table


def turn_text(turn: Turn, total: int) -> Text:
    bonus = f" +{turn.bonus}" if turn.bonus else ""
    points = f"{'★ ' * turn.qwirkles}{turn_word(turn) or turn.points}{bonus}"
    return Text.assemble((points, "bold"), (f" {total:>4}", "dim"))
