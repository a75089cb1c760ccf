"""How one turn of a story ends, and the ways in which the next can begin."""

from collections.abc import Iterator

from vision.turns.stories.seats import learn_seat
from vision.turns.stories.starting_point import StartingPoint, usual_after
from vision.turns.stories.story import Laying, Story
from vision.turns.stories.weights import with_turn

SMALL_BOARD = 12  # tiles
YOUNG_SEAT = 3  # turns; a seat that rests on fewer learns from a story's own turns too


def end_turn(story: Story, starting_point: StartingPoint) -> Story:
    """The story if its last turn grows no more."""
    if not (turn := story.turn):
        return story
    if not turn.cells:
        return _without_try(story, turn, starting_point)
    story = with_turn(story, turn, starting_point, finished=True).past(turn)
    seats, ended, settled = story.seats, (*story.ended, turn), starting_point.arms[turn.player]
    if turn.arms and len(settled) < YOUNG_SEAT:
        own = tuple(one.arms for one in ended if one.player == turn.player and one.arms)
        seats = (
            *seats[: turn.player],
            learn_seat(settled + own, starting_point.odds),
            *seats[turn.player + 1 :],
        )
    return story._replace(
        ended=ended,
        ended_at=story.clock[-1][0] if story.clock else None,
        turn=None,
        weight=0,
        usual=usual_after(story.usual, turn.points, starting_point.odds),
        seats=seats,
    )


def begin_typed_turn(story: Story) -> Story:
    return story._replace(turn=Laying(story.owed[0].player, fills=story.owed[0]), owed=story.owed[1:])


def begin_turns(
    story: Story, starting_point: StartingPoint, said: int | None, may_skip: bool
) -> Iterator[tuple[Story, int]]:
    """A new turn for the player who was `said`, or for each in order; and how many were skipped unseen."""
    odds, late = starting_point.odds, story.over
    story = story.times(odds.never_seen ** len(story.owed) * (odds.miscounted_bag if late else 1))
    story = story._replace(owed=(), over=False, went_out=None, hands=None if late else story.hands)
    player, skipped = (story.next, story.traded) if said is None else (said, ())
    for unseen in range(len(starting_point.order) if may_skip and said is None else 1):
        turn = Laying(player, skipped=skipped, late=late, said=said is not None)
        yield story._replace(turn=turn, traded=(), next=starting_point.following(player)), unseen
        story = story.times(
            _chance_to_skip(story, player, starting_point) + odds.hidden_turn * starting_point.hidden_share
        )
        player, skipped = starting_point.following(player), (*skipped, player)


def _chance_to_skip(story: Story, player: int, starting_point: StartingPoint) -> float:
    odds = starting_point.odds
    if story.bag == 0:
        return odds.passes
    for turn in reversed(story.ended):
        if player in (turn.player, *turn.skipped):
            laid = player == turn.player
            break
    else:
        if player not in starting_point.laid_last and len(starting_point.order) == 2:
            return odds.first_reply
        laid = starting_point.laid_last.get(player, True)
    return (
        (odds.early_trade if len(starting_point.board) < SMALL_BOARD else odds.trade)
        if laid
        else odds.trade_again
    )


def _without_try(story: Story, turn: Laying, starting_point: StartingPoint) -> Story:
    """A player tried a tile and then laid none, so the turn has not begun after all."""
    story = story._replace(turn=None, weight=0).times(starting_point.odds.try_in_vain)
    if turn.fills:
        return story._replace(owed=(turn.fills, *story.owed))
    return story._replace(next=(*turn.skipped, turn.player)[0])
