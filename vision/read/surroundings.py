"""Describes each find against the whole picture, so that the model can say whether it is a tile.

From one patch, the network must allow that a circle is a dot on the cloth, that a square is a hole in the
board or another game's piece, and that a symbol is on a cube's flank. The picture shows if there are any.
"""

import numpy as np

from scorer.tiles import Shape
from vision.geometry.poses import PITCH, Poses, distortion
from vision.read.model import COVERED, NOTHING, Predictions, logistic
from vision.read.patches import Pyramid
from vision.read.search import SAME_BLOB, TileSearch

SUREST = 12  # log odds; the network's are not told apart beyond it
TRUSTED = 4  # log odds from which a find serves as a reference for the others

# Colours are compared by the distance between their `tints`, and sizes by the logarithm of their ratio.
SAME_INK = 0.35  # one ink in light and in shade
SAME_PRINT = 0.2  # closer, because a cloth's dots all face the light alike
ALIKE_IN_SIZE = 0.25  # leaves room for perspective, and for the roughness of a blob's size
FLANK_SIZE = 0.7  # wider, because a cube's flank is foreshortened otherwise than its top
NOISE_FLOOR = 8  # grey levels added before a ratio is taken, so that noise in a deep black does not count
# In tile widths.
IN_LINE = 0.2  # the spread of a neighbour around the middle of the next cell
FLANK_ASIDE = 0.8  # from a top's centre; the front of a turned cube shifts to one side
FLANK_NEAREST, FLANK_FURTHEST = 0.4, 2.2  # below it; the lower the camera, the further down
NEXT_ASIDE, NEXT_FURTHEST = 0.6, 1.6  # of whatever comes next above or below a find

PAIR_CLUES = 21  # for each direction
# Many things other than tiles have these shapes.
PLAIN = [list(Shape).index(shape) for shape in (Shape.CIRCLE, Shape.SQUARE)]


def clues(searched: TileSearch, pyramid: Pyramid) -> np.ndarray:
    """(n, k) numbers of about unit size. The first is the network's own verdict."""
    picture = _Picture(searched.finds, searched.rejected, searched.inks)
    columns = [
        *picture.own(),
        *picture.against_its_outline(searched.blobs),
        *picture.against_the_table(pyramid),
        *picture.against_tiles_nearby(),
        *picture.neighbours(),
        *picture.likenesses(),
        *picture.flanks(),
        *picture.as_a_whole(),
        *picture.against_its_top(),
    ]
    table = np.empty((len(columns), picture.count), np.float32)
    for row, column in zip(table, columns, strict=True):
        row[:] = column
    return table.T


class _Picture:
    """A picture's k blobs, of which the first n are finds. Each method returns some columns of clues."""

    def __init__(self, finds: Predictions, rejected: Predictions, measured: np.ndarray) -> None:
        self.finds, self.blobs, self.count = finds, finds + rejected, len(finds)
        measured = measured.astype(np.float32)
        self.symbols, self.grounds = measured[: self.count, :3], measured[: self.count, 3:6]
        self.measured, self.bright = measured, measured[0, 6:]
        self.tints, self.ground_tints = tints(measured[:, :3]), tints(self.grounds)
        self.ground_logs = np.log(measured[:, 3:6] + NOISE_FLOOR)
        self.scores = _log_odds(finds.presence)
        self.trust = logistic(self.scores - TRUSTED).astype(np.float32)
        self.shapes = (finds.odds[:, :NOTHING] / finds.presence[:, None]).astype(np.float32)
        self.others = 1 - np.eye(self.count, dtype=np.float32)
        self.blob_forms = distortion(self.blobs.poses.bases)
        self.forms = self.blob_forms[: self.count]
        self.same_shape = self.shapes @ self.shapes.T
        # (n, k) each.
        self.across, self.down = (
            finds.poses.locate(self.blobs.poses.centres).transpose(2, 0, 1).astype(np.float32)
        )
        sizes = np.log(self.blobs.poses.sizes).astype(np.float32)
        self.other_size = np.abs(sizes[: self.count, None] - sizes)
        self.other_ink = np.sqrt(
            sum((channel[: self.count, None] - channel) ** 2 for channel in self.tints.T)
        )

    def own(self) -> list[np.ndarray]:
        finds = self.finds
        return [
            self.scores / 4,
            _log_odds(finds.on_edge) / 4,
            _log_odds(self.shapes.max(axis=1)) / 4,
            *self.shapes[:, PLAIN].T,
            finds.odds[:, COVERED],
            finds.aligned,
            np.minimum(self.forms[:, 0], 4) - 3.3,
            2 * np.hypot(*self.forms[:, 1:].T),
            3 * self.forms[:, 1],
            _brightness(self.symbols) - _brightness(self.grounds),
            _length(self.tints[: self.count]),
            2 * _length(self.ground_tints),
        ]

    def against_its_outline(self, blobs: Poses) -> list[np.ndarray]:
        """A symbol leaves a margin on its tile. A hole in the board, or a sticker, fills the whole cell."""
        poses = self.finds.poses
        find, blob = np.nonzero(poses.distances(blobs.centres) < SAME_BLOB)
        larger = np.log(blobs.sizes[blob] / poses.sizes[find])
        there = np.abs(larger) < FLANK_SIZE
        counts = np.bincount(find[there], minlength=self.count)
        larger = np.bincount(find[there], larger[there], self.count) / np.maximum(counts, 1)
        return [counts > 0, 6 * larger, 6 * np.abs(larger)]

    def against_the_table(self, pyramid: Pyramid) -> list[np.ndarray]:
        """A hole in the board has the table's colour, and so has the ground of a dot on the cloth."""
        usual = pyramid.overview[len(pyramid.overview) // 2].astype(np.float32)
        pairs = ((self.symbols, usual), (self.symbols, self.bright), (self.grounds, usual))
        return [np.tanh(_length(np.log((one + NOISE_FLOOR) / (other + NOISE_FLOOR)))) for one, other in pairs]

    def against_tiles_nearby(self) -> list[np.ndarray]:
        """Compares each find with the trusted finds near it, which share its perspective and its light."""
        apart = self.across[:, : self.count] ** 2 + self.down[:, : self.count] ** 2
        weights = self.others * self.trust / (4 + apart)
        total = weights.sum(axis=1, keepdims=True)
        own = np.column_stack([self.forms, self.ground_tints, _brightness(self.grounds), self.finds.on_edge])
        differences = (own * total - weights @ own) / (total + 1e-4)
        return [
            np.log(total[:, 0] + 1e-4) / 3,
            4 * differences[:, 0].clip(-1, 1),
            4 * np.abs(differences[:, 0]).clip(0, 1),
            6 * _length(differences[:, 1:3]),
            (8 * differences[:, 1]).clip(-2, 2),
            3 * _length(differences[:, 3:6]),
            differences[:, 6],
            2 * differences[:, 7],
        ]

    def neighbours(self) -> list[np.ndarray]:
        across, down = np.abs(self.across[:, : self.count]), np.abs(self.down[:, : self.count])
        alike = self.other_size[:, : self.count] < ALIKE_IN_SIZE
        beside, beyond = (
            alike * np.exp(-((along - PITCH) ** 2 + aside**2).clip(0, 1) / (2 * IN_LINE**2))
            for along, aside in ((across, down), (down, across))
        )
        either = beside + beyond
        total = either.sum(axis=1) + 0.1
        return [
            beside @ self.trust,
            beyond @ self.trust,
            either @ self.finds.presence / 2,
            either @ self.scores / total / 4,
            either @ _log_odds(self.finds.on_edge) / total / 4,
        ]

    def likenesses(self) -> list[np.ndarray]:
        """A dot on a cloth looks like many rejected blobs. A tile's ink recurs on tiles of other shapes."""
        twins = (self.other_ink < SAME_PRINT) & (self.other_size < ALIKE_IN_SIZE)
        same_ink = (self.other_ink[:, : self.count] < SAME_INK) * self.others
        other_ground = np.abs(
            self.ground_logs.T[:, : self.count, None] - self.ground_logs.T[:, None, self.count :]
        )
        on_its_ground = (other_ground.max(axis=0) < SAME_PRINT) & (
            self.other_size[:, self.count :] < FLANK_SIZE
        )
        return [
            np.log1p(twins[:, self.count :] @ (1 - self.blobs.on_edge[self.count :])),
            np.log1p((twins[:, : self.count] * self.others * self.same_shape) @ (1 - self.trust)),
            np.log1p(on_its_ground @ (1 - self.blobs.on_edge[self.count :])),
            np.log1p((same_ink * (1 - self.same_shape)) @ self.trust),
            (self.others * self.same_shape) @ self.finds.presence / (self.finds.presence.sum() + 1) * 3,
        ]

    def flanks(self) -> list[np.ndarray]:
        """From 45 degrees a cube's front is as large as its top, and lies just where the next cube would.

        But it has its top's colour; and where fronts show at all, every top has something below it.
        """
        close = (np.abs(self.across) < FLANK_ASIDE) & (self.other_size < FLANK_SIZE)
        columns = []
        for drop in (self.down, -self.down):  # a picture may be upside down
            there = close & (drop > FLANK_NEAREST) & (drop < FLANK_FURTHEST)
            matching = there & (self.other_ink < SAME_INK)
            find_there, flank_there = (
                there[:, : self.count].any(axis=1),
                matching[:, self.count :].any(axis=1),
            )
            last = self.trust * ~find_there
            columns += [
                find_there,
                flank_there,
                (matching[:, : self.count] * self.trust).max(axis=1),
                self.trust @ matching[:, : self.count] > 0.5,
                3 * (last @ flank_there) / (last.sum() + 1),
            ]
        return columns

    def against_its_top(self) -> list[np.ndarray]:
        """If it is a flank, it differs from the blob above it as the picture's other flanks do from theirs.

        Behind a hole it also has neighbours, with which it need share neither ink nor shape.
        """
        if self.blobs.on_edge.max() < 0.5:
            return [np.zeros(1)] * (2 * PAIR_CLUES)
        count, blobs, aside = self.count, self.blobs, np.abs(self.across)
        each = np.arange(count)
        light = np.column_stack([_brightness(self.measured[:, :3]), _brightness(self.measured[:, 3:6])])
        traits = np.column_stack([light * (4, 3), 6 * self.blob_forms[:, :2], blobs.on_edge, blobs.presence])
        alien = (self.other_ink[:, :count] > SAME_INK) * (1 - self.same_shape)
        apart = aside[:, :count] + np.abs(self.down[:, :count])
        strangers = (alien * (apart < NEXT_FURTHEST)) @ self.trust
        unlike = 2 * aside + self.other_ink + self.other_size
        columns = []
        for drop in (self.down, -self.down):
            other = (unlike + np.abs(drop - 1)).argmin(axis=1)
            off, step, ink = aside[each, other], drop[each, other], self.other_ink[each, other]
            there = (off < NEXT_ASIDE) & (step > FLANK_NEAREST) & (step < NEXT_FURTHEST)
            paired = there * np.exp(-((ink / SAME_INK) ** 2))
            differences = (traits[:count] - traits[other]).clip(-2, 2).T
            off, step = 4 * off, 4 * (step - PITCH)
            tops = paired * self.trust * blobs.on_edge[other]
            usual = np.array([differences[0], differences[2], np.abs(step), off]) @ tops / (tops.sum() + 0.5)
            columns += [
                there,
                paired,
                paired * np.exp(-((2 * ink / SAME_PRINT) ** 2)),
                *differences * paired,
                *differences[1:4] * there,
                step * there,
                off * there,
                paired * (self.shapes * blobs.odds[other, :NOTHING]).sum(axis=1),
                paired * np.minimum(strangers, 1),
                paired * strangers / 2,
                *usual,
            ]
        return columns

    def as_a_whole(self) -> list[np.ndarray]:
        """A set of tiles shows several shapes. Another game offers squares alone, or circles."""
        trusted = self.trust @ self.shapes
        return [
            np.log1p(self.trust.sum()) / 2,
            np.log1p(np.sum(1 - self.trust)) / 2,
            np.log1p(self.blobs.on_edge[self.count :].sum()) / 2,
            np.log1p(len(self.blobs) - self.count) / 3,
            self.scores.max() / 4,
            np.sum(1 - np.exp(-trusted)) / 3,
            np.log1p(np.delete(trusted, PLAIN).sum()),
        ]


def _log_odds(chances: np.ndarray) -> np.ndarray:
    return np.log((chances + 1e-9) / (1 - chances.clip(0, 1) + 1e-9)).clip(-SUREST, SUREST)


def _length(vectors: np.ndarray) -> np.ndarray:
    return np.sqrt(np.square(vectors).sum(axis=1))


def _brightness(colors: np.ndarray) -> np.ndarray:
    return np.log(colors.max(axis=1) + NOISE_FLOOR)


def tints(colors: np.ndarray) -> np.ndarray:
    """(n, 3): colour apart from brightness."""
    logs = np.log(colors + NOISE_FLOOR)
    return logs - logs.mean(axis=1, keepdims=True)
