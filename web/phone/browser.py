"""What the app needs of its host, inside a browser. The shell's worker does the parts that have to wait."""

from __future__ import annotations

import json
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing
from pathlib import Path
from typing import TYPE_CHECKING, Any

from werkzeug.exceptions import NotFound

from scorer.messages import Message
from vision.images.limits import BadPhoto, check_filled, check_size
from web.games.event_stream import Hub
from web.games.limits import MEGABYTE, Limits
from web.games.store import Store

if TYPE_CHECKING:
    from vision.read.model import Model
    from vision.read.reading import Photo

# The whole database lies in memory. Games go on growing when photos no longer do, so an import has more room.
LIMITS = Limits(file=80 * MEGABYTE, photos=64 * MEGABYTE, imports=80 * MEGABYTE)


class Messages(Hub):
    """Holds the news until the shell has saved what it tells of."""

    def __init__(self) -> None:
        super().__init__()
        self._waiting: dict[tuple[str | None, str], str] = {}

    def publish(self, game_id: str | None, name: str, data: object) -> None:
        self._waiting[game_id, name] = json.dumps(data)

    def stream(self, game_id: str) -> Iterator[str]:
        raise NotFound  # it would hold the only thread

    def collect(self) -> list[tuple[str | None, str, str]]:
        waiting, self._waiting = self._waiting, {}
        return [(*subject, data) for subject, data in waiting.items()]


class Browser:
    def __init__(self, folder: Path) -> None:
        self.messages = Messages()
        self.picture: Any = None  # of the present request, as `pictures.js` has decoded it
        self._folder = folder
        self._stack = ExitStack()
        self._due: dict[tuple[float, Callable[[], object]], float] = {}

    def open_store(self) -> Store:
        return self._stack.enter_context(closing(Store(self._folder, LIMITS, on_disk=False)))

    def open_hub(self) -> Hub:
        return self.messages

    def decode(self, data: bytes, most_pixels: int) -> Photo:
        import numpy as np

        if not (picture := self.picture):
            check_filled(data)
            raise BadPhoto(
                Message("This file is not a picture that this browser can open. Use a whole JPEG photo.")
            )
        check_size((picture.fullWidth, picture.fullHeight), most_pixels)
        photo = np.empty((picture.height, picture.width, 3), np.uint8)
        picture.copyTo(photo)
        photo.flags.writeable = False  # so OpenCV can keep its copy from call to call
        return photo

    def model(self) -> Model:
        from vision.read.model import load_model
        from web.phone.products import multiply

        return load_model(multiply)

    def repeat(self, seconds: float, work: Callable[[], object]) -> None:
        self._due[seconds, work] = time.monotonic() + seconds

    def tick(self) -> None:
        """Does the work that is due."""
        for (seconds, work), due in self._due.items():
            if time.monotonic() >= due:
                self._due[seconds, work] = time.monotonic() + seconds
                work()

    def close(self) -> None:
        self._stack.close()
