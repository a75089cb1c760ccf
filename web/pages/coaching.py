"""What the coach's panel shows one player. Whatever they may not see yet is left out here, and never sent."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from flask import render_template

from scorer.coach import Advice, Hint, PlayerView, Rolling, advise, dead_cells, lines_of_five, still_held
from scorer.coach.hint_steps import nudge
from scorer.coach.strategy import SHORTLIST
from scorer.formats.public_json import Json, move_json, tile_json
from scorer.game.events import Pass
from scorer.game.table import Table, warnings
from scorer.rules.supply import unseen
from scorer.tiles import HAND_SIZE, Move, Shape, Tile
from web.games.profiles import Help
from web.games.view import GameView
from web.pages.avatars import assign_avatars
from web.pages.drawing import Drawing, draw_move, render_board, samples

HINTS = 5  # moves, when the coach is on for the table
STEPS = tuple(Help)


@dataclass(frozen=True, slots=True)
class EnteredHand:
    """A hand as it was entered, after that many turns."""

    tiles: tuple[Tile, ...] = ()
    since: int = 0
    unsure: tuple[tuple[Tile, ...], ...] = ()  # further tiles, each as all that it may be


@dataclass(frozen=True, slots=True)
class CoachRequest:
    seat: int
    hands: Mapping[int, EnteredHand]  # by seat
    covered: bool  # nobody has asked to see the hand since the turn passed
    step: Help
    shown: int | None  # which of several moves, by rank
    rolled: bool  # in this turn


def render_panel(view: GameView, question: CoachRequest) -> Json:
    game, seat = view.game, question.seat
    limit = Help.MOVE if view.coached else view.profiles[seat].hints
    entered = question.hands.get(seat, EnteredHand())
    playing = seat in game.order and not game.over
    usable = playing and (limit is not Help.NONE or game.variant.rolls)  # open cubes help the others
    hand = tiles_held(game, seat, entered) if usable else ()
    unsure = still_unsure(game, seat, entered) if usable else ()
    covered = question.covered and bool(hand or unsure) and not game.variant.rolls
    hand, unsure = ((), ()) if covered else (hand, unsure)
    free_slots = max(0, hand_size(game, seat) - len(hand) - len(unsure)) if usable and not covered else 0
    on_turn = seat == view.player
    drawn_since = min(free_slots, len(entered.tiles) - len(hand)) if game.hands else 0
    # With the bag empty, a part of the hand would seem to go out.
    lacking = free_slots if game.hands and game.bag == 0 else 0
    step = Help.MOVE if view.coached else min(question.step if on_turn else Help.NONE, limit, key=STEPS.index)
    position = position_of(view, question, hand)
    boardless = bool(game.unfilled) and not game.board
    ready = hand and not (unsure or drawn_since or lacking or boardless)
    advice = drop_alike(position, advise(position, SHORTLIST)) if ready and step is not Help.NONE else None
    if advice and advice.swap and free_slots and game.hands:  # a tile that was not entered may fit well
        advice, lacking = None, free_slots
    shown, move = choose_move(advice, question.shown if view.coached else None)
    drawing = draw_hint(view, seat, position, step, move)
    values = {
        "game": game,
        "view": view,
        "seat": seat,
        "name": game.players[seat],
        "avatars": assign_avatars(view.profiles),
        "hand": hand,
        "slots": free_slots,
        "covered": covered,
        "on_turn": on_turn,
        "drawn_since": drawn_since,
        "lacking": lacking,
        "unsure": unsure,
        "boardless": boardless,
        "changed": bool(hand) and changed_unseen(game, seat, entered),
        "queries": warnings(game.board, [((0, 0), tile) for tile in hand], game.variant, opening=False),
        "limit": limit,
        "step": step,
        "further": STEPS[STEPS.index(step) + 1] if step is not limit else None,
        "advice": advice and without_points(advice) if position.counts else advice,
        "nudge": advice and nudge(position, advice),
        "shown": shown,
        "others": position.others,
        "fives": lines_of_five(game.board, game.variant, hand),
        "unseen": unseen(seen_by(position), game.variant),
        "legend": samples(drawing, ("wanted", "dead")) if drawing else {},
    }
    shown_advice = advice if step is Help.MOVE else None
    swap = shown_advice.swap if shown_advice and on_turn else None
    rolled = swap.give if swap and game.variant.rolls else ()
    return {
        "shows": "backs" if covered else "tiles" if usable else "nothing",
        "may_roll": bool(hand) and on_turn and limit is not Help.NONE and rolls_freely(game),
        "hand": list(map(tile_json, hand)),
        "move": move_json(move if shown_advice else ()),
        "unsure": [list(map(tile_json, tiles)) for tiles in unsure],
        "keep": list(map(tile_json, swap.keep)) if swap else None,
        "rolled": [[tile_json(Tile(cube.color, shape)) for shape in Shape] for cube in rolled],
        "board": drawing and render_board(drawing),
        "regions": {
            name: render_template(f"parts/{name}.html", **values)
            for name in ("holders", "hand", "advice", "unseen")
        },
    }


def hand_size(game: Table, seat: int) -> int:
    return game.hands[seat] if game.hands else HAND_SIZE


def tiles_held(game: Table, seat: int, entered: EnteredHand) -> tuple[Tile, ...]:
    return tuple(still_held(entered.tiles, game.turns[entered.since :], seat))


def still_unsure(game: Table, seat: int, entered: EnteredHand) -> tuple[tuple[Tile, ...], ...]:
    """After a turn of the player's, nobody can tell whether those tiles are still there."""
    return () if any(turn.player == seat for turn in game.turns[entered.since :]) else entered.unsure


def changed_unseen(game: Table, seat: int, entered: EnteredHand) -> bool:
    """Whether the player has since had a turn that does not tell which tiles left the hand."""
    turns = (turn for turn in game.turns[entered.since :] if turn.player == seat)
    return any(not turn.tiles and not isinstance(turn.play, Pass) for turn in turns)


def rolls_freely(game: Table) -> bool:
    return game.variant.rolls and not game.rules.reroll_ends_turn


def position_of(view: GameView, question: CoachRequest, hand: Sequence[Tile]) -> PlayerView:
    game = view.game
    free = Rolling.DONE if question.rolled else Rolling.FREE
    return PlayerView(
        game.board,
        hand,
        game.variant,
        game.bag,
        len(game.order),
        open_hands(game, question) if game.variant.rolls else (),
        Rolling.ENDS_TURN if game.variant.rolls and game.rules.reroll_ends_turn else free,
        in_play=True,
        counts=view.hides(question.seat),
    )


def open_hands(game: Table, question: CoachRequest) -> list[tuple[Tile, ...]]:
    """The others' cubes, in the order of play. Only a hand that is known whole counts."""
    seats = (game.following(question.seat, step) for step in range(1, len(game.order)))
    return [
        cubes
        for seat in seats
        if (entered := question.hands.get(seat)) and not changed_unseen(game, seat, entered)
        if len(cubes := tiles_held(game, seat, entered)) == hand_size(game, seat)
    ]


def seen_by(position: PlayerView) -> list[Tile]:
    return [*position.board.values(), *position.hand, *(cube for hand in position.others for cube in hand)]


def drop_alike(position: PlayerView, advice: Advice) -> Advice:
    """Of the moves that would look alike in a list, only the best."""
    rows: dict[object, Hint] = {}
    for hint in advice.hints:
        tiles = frozenset(tile for _, tile in hint.tiles)
        rows.setdefault((tiles, position.counts or hint.points, hint.opens, hint.blocks), hint)
    return replace(advice, hints=tuple(rows.values())[:HINTS])


def without_points(advice: Advice) -> Advice:
    """For a player who counts for themselves. A hint of no points shows none."""
    return replace(advice, hints=tuple(replace(hint, points=0) for hint in advice.hints))


def choose_move(advice: Advice | None, wish: int | None) -> tuple[int | None, Move]:
    """The move on show, with its rank. Unless another is wished for, there is none beside a better swap."""
    if not advice or not advice.hints or (wish is None and advice.swap):
        return None, ()
    rank = (wish or 0) % len(advice.hints)
    return rank, advice.hints[rank].tiles


def draw_hint(view: GameView, seat: int, position: PlayerView, step: Help, move: Move) -> Drawing | None:
    """None where the game's own board will do."""
    game = view.game
    verdict = view.mask_move(game.judge(move), seat)
    if game.over:
        return None
    if view.coached:
        wanted = {
            end: line.needs
            for line in lines_of_five(game.board, game.variant, position.hand)
            for end in line.ends
            if (line.open or line.needs in position.hand) and end not in dict(move)
        }
        dead = dead_cells(game.board, game.variant) - dict(move).keys()
        return draw_move({**game.board, **wanted}, move, verdict, wanted=wanted, dead=dead)
    if move and step is Help.PLACE:
        return draw_move(game.board, (), None, here=dict(move))
    return draw_move(game.board, move, verdict) if move and step is Help.MOVE else None
