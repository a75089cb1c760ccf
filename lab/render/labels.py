"""The truth about a picture, and its form as JSON."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from lab.render.scene import Shot
from scorer.formats.parsing import parse_tile
from scorer.formats.public_json import Json, tile_json
from scorer.messages import Message, Refusal
from scorer.tiles import Cell, Tile
from vision.read.reading import Point


@dataclass(frozen=True, slots=True)
class Label:
    tile: Tile | None  # None when it is unclear, and counts neither way
    pixel: Point
    pitch: float  # pixels across the tile
    cell: Cell | None = None  # when it is part of the board


@dataclass(frozen=True, slots=True)
class Labels:
    tiles: tuple[Label, ...]
    strewn: bool = False  # the tiles form no board
    others: bool = False  # unlabelled tiles lie beside the board


def labels_of(shot: Shot) -> Labels:
    """A tile that is partly hidden, or stands on edge, is unclear."""
    return Labels(
        tuple(
            Label(
                face.piece.tile if face.visible == 1 and not face.piece.standing else None,
                (float(face.centre[0]), float(face.centre[1])),
                float(np.sqrt(abs(np.linalg.det(face.basis)))),
                face.piece.cell,
            )
            for face in shot.faces
            if face.piece.tile and face.visible
        )
    )


def labels_json(labels: Labels) -> Json:
    def one(label: Label) -> Json:
        place = {"x": label.cell[0], "y": label.cell[1]} if label.cell else {}
        face = tile_json(label.tile) if label.tile else {"unclear": True}
        return {
            **place,
            **face,
            "pixel": [round(value) for value in label.pixel],
            "pitch": round(label.pitch),
        }

    return {"tiles": [one(label) for label in labels.tiles]}


def parse_labels(data: Any, shrunk: int = 1) -> Labels:
    def one(label: Json) -> Label:
        x, y = (float(value) / shrunk for value in label["pixel"])
        pitch = float(label.get("pitch") or data["pitch"]) / shrunk
        cell = (int(label["x"]), int(label["y"])) if "x" in label else None
        return Label(None if label.get("unclear") else parse_tile(label), (x, y), pitch, cell)

    try:
        return Labels(tuple(map(one, data["tiles"])), bool(data.get("strewn")), bool(data.get("others")))
    except (KeyError, TypeError, ValueError) as error:
        raise Refusal(
            Message('The labels need a list "tiles", each with a "pixel" and a "pitch".')
        ) from error
