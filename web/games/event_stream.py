"""News for open pages, as server-sent events."""

import json
import threading
from collections.abc import Iterator

from scorer.messages import Message, Refusal

MOST_LISTENERS = 64  # each holds one of the server's threads
HEARTBEAT = 2.0  # seconds; only a write shows that a page has closed


class TooManyPages(Refusal):
    def __init__(self) -> None:
        super().__init__(Message("Too many pages are open. Close one and try again."))


class Hub:
    """A page that lags gets only the newest news of each name, so nothing piles up."""

    def __init__(self) -> None:
        self._news = threading.Condition()
        self._listeners: dict[object, tuple[str, dict[str, str]]] = {}
        self._closed = False

    @property
    def listeners(self) -> int:
        return len(self._listeners)

    def publish(self, game_id: str | None, name: str, data: object) -> None:
        """Sends `data` as JSON to the pages of one game or of all, where `live.on(name, ...)` receives it."""
        with self._news:
            for wanted, waiting in self._listeners.values():
                if game_id in (wanted, None):
                    waiting[name] = json.dumps(data)
            self._news.notify_all()

    def stream(self, game_id: str) -> Iterator[str]:
        if self.listeners >= MOST_LISTENERS:
            raise TooManyPages
        return self._listen(game_id)

    def close(self) -> None:
        """Ends every stream; the server cannot stop before that."""
        with self._news:
            self._closed = True
            self._news.notify_all()

    def _listen(self, game_id: str) -> Iterator[str]:
        key, waiting = object(), dict[str, str]()
        with self._news:
            self._listeners[key] = game_id, waiting
        try:
            yield "retry: 1000\n\n"
            while not self._closed:
                with self._news:
                    self._news.wait_for(lambda: waiting or self._closed, HEARTBEAT)
                    news = "".join(f"event: {name}\ndata: {data}\n\n" for name, data in waiting.items())
                    waiting.clear()
                yield news or ":\n\n"
        finally:
            with self._news:
                del self._listeners[key]
