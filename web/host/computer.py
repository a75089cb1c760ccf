"""A computer as the app's host: a folder, event streams, Pillow and threads."""

import threading
from collections.abc import Callable
from contextlib import ExitStack, closing
from pathlib import Path

from vision.images.photos import decode
from vision.read.model import Model, load_model
from vision.read.reading import Photo
from web.games.event_stream import Hub
from web.games.store import Store


class Computer:
    def __init__(self, folder: Path, stack: ExitStack) -> None:
        """Whatever it opens or starts ends with the stack."""
        self._folder = folder
        self._stack = stack

    def open_store(self) -> Store:
        return self._stack.enter_context(closing(Store(self._folder)))

    def open_hub(self) -> Hub:
        return Hub()

    def decode(self, data: bytes, most_pixels: int) -> Photo:
        return decode(data, most_pixels)

    def model(self) -> Model:
        return load_model()

    def repeat(self, seconds: float, work: Callable[[], object]) -> None:
        def rounds(stop: threading.Event) -> None:
            while not stop.wait(seconds):
                work()

        self.run_in_background(rounds)

    def run_in_background(self, work: Callable[[threading.Event], None]) -> None:
        """Runs the work in a thread, and sets its event when the stack ends."""
        thread = threading.Thread(target=work, args=[stop := threading.Event()], daemon=True)
        thread.start()
        self._stack.callback(thread.join)
        self._stack.callback(stop.set)
