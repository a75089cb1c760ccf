"""Draws a reading on its photo."""

import cv2
import numpy as np

from scorer.tiles import Color, Shape
from vision.read.reading import Photo, Reading, Sighting

ON_BOARD, LOOSE, DOUBTFUL, FAULTY = (90, 220, 60), (255, 200, 80), (0, 200, 255), (60, 60, 255)
SHAPE_WORDS = dict(zip(Shape, ("circ", "sq", "dia", "clov", "*4", "*8"), strict=True))
INITIALS = {color: color[0].upper() for color in Color}
LEGIBLE = 56  # pixels across a tile; smaller photos are enlarged so that the labels fit


def annotate(photo: Photo, reading: Reading) -> Photo:
    """Green frames for the board, blue for loose tiles, amber with a ? for doubt, red for a faulty line."""
    sizes = [np.linalg.norm(seen.basis[:, 0]) for seen in reading.board.values()]
    zoom = float(np.clip(LEGIBLE / np.median(sizes), 1, max(1, 3000 / max(reading.size)))) if sizes else 1.0
    drawing = cv2.resize(photo, None, fx=zoom, fy=zoom)
    faulty = {cell for fault in reading.faults for cell in fault.cells}
    marks = [(seen, FAULTY if cell in faulty else ON_BOARD) for cell, seen in reading.board.items()]
    marks += [(seen, LOOSE) for seen in reading.loose]
    for seen, color in marks:
        frame = (np.array(seen.corners) - seen.pixel) * 0.94 + seen.pixel
        width = max(1, round(np.linalg.norm(seen.basis[:, 0]) * zoom / 35))
        cv2.polylines(
            drawing,
            [(frame * zoom).astype(np.int32)],
            True,
            color if seen.sure else DOUBTFUL,
            width,
            cv2.LINE_AA,
        )
    for seen, _ in marks:
        _draw_label(drawing, seen, zoom)
    return drawing


def _draw_label(drawing: Photo, seen: Sighting, zoom: float) -> None:
    text = f"{INITIALS[seen.tile.color]} {SHAPE_WORDS[seen.tile.shape]}{'' if seen.sure else '?'}"
    size = float(np.sqrt(abs(np.linalg.det(seen.basis)))) * zoom
    (width, height), _ = cv2.getTextSize(text, cv2.FONT_HERSHEY_SIMPLEX, size / 130, 1)
    x, y = round(seen.pixel[0] * zoom - width / 2), round(seen.pixel[1] * zoom + 0.4 * size)
    cv2.rectangle(drawing, (x - 1, y - height), (x + width + 1, y + 2), (0, 0, 0), cv2.FILLED)
    color = (255, 255, 255) if seen.sure else DOUBTFUL
    cv2.putText(drawing, text, (x, y), cv2.FONT_HERSHEY_SIMPLEX, size / 130, color, 1, cv2.LINE_AA)
