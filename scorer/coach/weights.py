"""What the strategy counts, each in points of lead at the end of the game.

They come from a regression over simulated two-player classic games: see docs/figures.md.
"""

REPLY = -1.1  # per point that the next player can expect, which counts much as a point of one's own
NEXT_TURN = 0.8  # per point that the player can expect next; below 1, as someone else moves first
FRESH = 1.0  # per tile that leaves the hand: it makes room for a new one
TWIN = -0.4  # per second copy kept, which can never go down with the first
PAIR = 0.45  # per two tiles kept that can share a line: they still do after the next turn
MATES_UNSEEN = 1.3  # per tile kept, if twice as many of its mates are unseen as of an average tile
COPY_UNSEEN = -0.2  # per unseen copy of a tile kept, above the average: it may take that tile's place

# For a line on its way to a Qwirkle, by its length and by how many of the tiles that it lacks are kept.
# One that the hand can finish at once also counts in the next turn.
WAITING = {(5, 1): 1.1, (4, 1): 1.5, (4, 2): 1.8, (3, 1): 0.5, (3, 2): 1.1, (3, 3): 1.1}
RIVAL_COPY = -0.5  # per unseen copy, beyond one, of the only tile kept for a line of four or five
MISSING_COPY = 0.4  # per unseen copy, beyond two, of the one tile that such a line would still lack

# These two were set by judgement, and not fitted.
LAST_TILES, LAST_TILES_SHARE = 8, 1 / 3  # with fewer in the bag, waiting pays less, down to this share
CROWD = -0.5  # the board counts by this power of the number of rivals: a gift helps only one of them
