"""A position being laid out by taps. The page holds it, and sends it here with each tap or key."""

from dataclasses import dataclass, replace
from enum import StrEnum

from scorer.formats.parsing import MOST_TILES, fields_of, list_of, one_of, parse_board, parse_cell, parse_tile
from scorer.formats.public_json import Json, cell_json, move_json, tile_json
from scorer.rules.moves import MIDDLE, next_places
from scorer.rules.referee import lines_through, run_through
from scorer.tiles import Board, Cell, Move, Tile, neighbors


class Tool(StrEnum):
    TURN = "turn"  # a game's next move: its board stays as it is
    TABLE = "table"  # the referee's old tiles
    MOVE = "move"  # the referee's tiles in question


@dataclass(frozen=True, slots=True)
class Sketch:
    tool: Tool
    board: Board  # in the order laid, as is the move
    new: Board
    cursor: Cell | None = None
    held: Tile | None = None  # picked before its cell, or as the correction for a game's tile
    doubts: frozenset[Cell] = frozenset()  # tiles that a photo did not show clearly, until they are changed
    asked: frozenset[Cell] = frozenset()  # the referee's tiles in question that lay on the table

    @property
    def move(self) -> Move:
        return tuple(self.new.items())

    @property
    def in_question(self) -> frozenset[Cell]:
        """The doubtful tiles in the move's lines; with no move, all of them."""
        lines = lines_through({**self.board, **self.new}, self.new)
        judged = (
            {*self.new, *(cell for line in lines for cell in line.cells)} if self.new else self.board.keys()
        )
        return self.doubts.intersection(judged)

    def with_a_start(self) -> "Sketch":
        """On a bare table, the first tile's cell is chosen already."""
        return self if self.board or self.new or self.cursor else replace(self, cursor=MIDDLE)

    def tap(self, cell: Cell) -> "Sketch":
        if self.tool is Tool.MOVE and cell in self.board:
            new, asked = {**self.new, cell: self.board[cell]}, self.asked | {cell}
            return replace(
                self, board=without_cell(self.board, cell), new=new, asked=asked, cursor=cell, held=None
            )
        if self.tool is Tool.MOVE and cell in self.asked:
            return self.put_back(cell, self.new[cell])
        if self.tool is not Tool.TABLE and cell in self.new:
            return replace(self, new=without_cell(self.new, cell), cursor=cell, held=None)
        if self.held and self.cursor is None and cell not in self.board and cell not in self.new:
            return replace(self, cursor=cell).pick(self.held)
        return replace(self, cursor=cell, held=None)

    def put_back(self, cell: Cell, tile: Tile) -> "Sketch":
        board, new = {**self.board, cell: tile}, without_cell(self.new, cell)
        return replace(self, board=board, new=new, asked=self.asked - {cell}, cursor=None)

    def pick(self, tile: Tile) -> "Sketch":
        cell = self.cursor
        if cell is None or (self.tool is Tool.TURN and cell in self.board):
            return replace(self, held=None if tile == self.held else tile)
        if cell in self.board:
            return replace(self, board={**self.board, cell: tile}, doubts=self.doubts - {cell})
        if cell in self.asked:
            return replace(self.put_back(cell, tile), doubts=self.doubts - {cell})
        if cell in self.new:
            return replace(self, new={**self.new, cell: tile}, doubts=self.doubts - {cell})
        if self.tool is Tool.TABLE:
            laid = replace(self, board={**self.board, cell: tile}, held=None)
        else:
            laid = replace(self, new={**self.new, cell: tile}, held=None)
        return replace(laid, cursor=laid.after(cell))

    def after(self, cell: Cell) -> Cell | None:
        """Where the next tile most likely goes: on along the longer line through the last one."""
        tiles = {**self.board, **self.new}
        free = (
            set(neighbors(cell)) - tiles.keys()
            if self.tool is Tool.TABLE
            else next_places(self.board, self.move)
        )

        def line_length(near: Cell) -> int:
            return len(run_through(tiles, cell, (abs(near[0] - cell[0]), abs(near[1] - cell[1]))))

        return max((near for near in neighbors(cell) if near in free), key=line_length, default=None)

    def trusted(self) -> "Sketch":
        """Somebody has checked the doubtful tiles that the answer depends on."""
        return replace(self, doubts=self.doubts - self.in_question)

    def step(self, by: Cell) -> "Sketch":
        x, y = self.cursor or next(reversed([MIDDLE, *self.board, *self.new]))
        return replace(self, cursor=(x + by[0], y + by[1]), held=None)

    def back(self) -> "Sketch":
        """Takes away the selected tile, or else the last one laid. One that was tapped stays on the table."""
        removable = [*self.new, *self.board] if self.tool is Tool.TABLE else [*self.new]
        if not removable:
            return replace(self, cursor=None, held=None)
        cell = self.cursor if self.cursor and self.cursor in removable else removable[-1]
        if cell in self.asked:
            return self.put_back(cell, self.new[cell])
        return replace(
            self,
            board=without_cell(self.board, cell),
            new=without_cell(self.new, cell),
            cursor=cell,
            held=None,
        )


def without_cell(tiles: Board, cell: Cell) -> Board:
    return {other: tile for other, tile in tiles.items() if other != cell}


def apply_action(fields: Json, game_board: Board | None = None) -> Sketch:
    """The request's `sketch` after its `action`. A game's board takes the place of the sketch's own."""
    given, action = (
        fields_of(fields.get("sketch", {}), "sketch"),
        fields_of(fields.get("action", {}), "action"),
    )
    if game_board is None:
        tool = one_of({"table": Tool.TABLE, "move": Tool.MOVE}, given.get("tool", "table"), "tool")
        board = parse_board(given.get("board", []))
    else:
        tool, board = Tool.TURN, game_board
    sketch = Sketch(
        tool,
        board,
        {cell: tile for cell, tile in parse_board(given.get("move", [])).items() if cell not in board},
        parse_cell(given["cursor"]) if "cursor" in given else None,
        parse_tile(given["held"]) if "held" in given else None,
        frozenset(map(parse_cell, list_of(given.get("doubts", []), "doubts", MOST_TILES))),
    )
    asked = frozenset(map(parse_cell, list_of(given.get("asked", []), "asked", MOST_TILES)))
    sketch = replace(sketch, asked=asked.intersection(sketch.new)).with_a_start()
    if "tap" in action:
        sketch = sketch.tap(parse_cell(action["tap"]))
    elif "press" in action and sketch.cursor:
        sketch = sketch.tap(sketch.cursor)
    elif "pick" in action:
        sketch = sketch.pick(parse_tile(action["pick"]))
    elif "step" in action:
        sketch = sketch.step(parse_cell(action["step"]))
    elif "back" in action:
        sketch = sketch.back()
    elif "select" in action:
        sketch = replace(sketch, cursor=parse_cell(action["select"]), held=None)
    elif "trust" in action:
        sketch = sketch.trusted()
    return sketch.with_a_start()


def sketch_json(sketch: Sketch) -> Json:
    return {
        "tool": sketch.tool.value,
        "board": [] if sketch.tool is Tool.TURN else move_json(list(sketch.board.items())),
        "move": move_json(sketch.move),
        "cursor": sketch.cursor and cell_json(sketch.cursor),
        "held": sketch.held and tile_json(sketch.held),
        "asked": list(map(cell_json, sorted(sketch.asked))),
        "doubts": [cell_json(cell) for cell in sketch.doubts if cell in sketch.board or cell in sketch.new],
    }
