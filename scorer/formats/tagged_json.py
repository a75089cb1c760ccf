"""Dataclasses as JSON objects whose "type" names their class. cattrs converts their fields."""

from collections.abc import Callable, Mapping
from functools import partial
from operator import eq
from typing import Any, Generic, TypeVar

import cattrs

from scorer.formats.parsing import Malformed, flag, missing_key, one_of, required, text, whole_number
from scorer.formats.public_json import Json
from scorer.messages import Message

T = TypeVar("T")

FIELD = "FIELD"  # stands in a refusal for the field's name, which cattrs tells only afterwards


class TaggedJson(Generic[T]):
    """A field that has its default value is left out."""

    def __init__(self, classes: Mapping[str, type[T]]) -> None:
        self._classes = classes
        self._names = {kind: name for name, kind in classes.items()}
        self._converter = cattrs.Converter(omit_if_default=True)
        self.register(bool, flag, bool)
        self.register(int, whole_number, int)
        self.register(str, text, str)

    def register(
        self, annotation: object, parse: Callable[[object, str], object], write: Callable[[Any], object]
    ) -> None:
        """How fields of that type are converted. `parse` is given the value, and what to call it."""
        converter = self._converter
        if isinstance(annotation, type):  # cattrs looks for a class's hook before it asks any predicate
            converter.register_structure_hook(annotation, lambda value, _: parse(value, FIELD))
            converter.register_unstructure_hook(annotation, write)
        else:
            converter.register_structure_hook_func(
                partial(eq, annotation), lambda value, _: parse(value, FIELD)
            )
            converter.register_unstructure_hook_func(partial(eq, annotation), write)

    def write(self, value: T) -> Json:
        return {"type": self._names[type(value)], **self._converter.unstructure(value)}

    def parse(self, fields: Json) -> T:
        kind = one_of(self._classes, required(fields, "type"), "type")
        try:
            return self._converter.structure(fields, kind)
        except cattrs.ClassValidationError as error:
            cause, field = error.group_exceptions()[0][0]
            if field.name not in fields:
                raise missing_key(field.name) from error
            if not isinstance(cause, Malformed):
                raise
            values = {key: field.name if one is FIELD else one for key, one in cause.message.values.items()}
            raise Malformed(Message(cause.message.template, **values)) from error
