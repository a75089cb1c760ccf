"""Sentences for players, kept apart from their values so that the page can translate them."""

from collections.abc import Callable


class Message:
    """An English template with `%(name)s` fields. The catalogues are extracted from calls to this class."""

    def __init__(self, template: str, **values: object) -> None:
        self.template = template
        self.values = values

    def render(self, translate: Callable[[str], str] = str) -> str:
        values = {
            name: value.render(translate) if isinstance(value, Message) else value
            for name, value in self.values.items()
        }
        return translate(self.template) % values

    def __str__(self) -> str:
        return self.render()

    def __repr__(self) -> str:
        return f"Message({self.render()!r})"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Message) and (self.template, self.values) == (other.template, other.values)

    def __hash__(self) -> int:
        return hash(self.template)


class Refusal(Exception):
    """Input that cannot be used. Its message names the cause, in words that a player can act on."""

    def __init__(self, message: Message) -> None:
        super().__init__(str(message))
        self.message = message
