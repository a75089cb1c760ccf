"""The page's languages. Catalogues are compiled in memory, so there is no build step to forget."""

import io
from datetime import datetime
from functools import cache
from gettext import GNUTranslations, NullTranslations
from pathlib import Path

from babel.dates import format_datetime
from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po
from babel.numbers import format_decimal
from flask import Flask, request

from scorer.messages import Message

LANGUAGES = {"en": "English", "de": "Deutsch"}
CATALOGUES = Path(__file__).parents[1] / "translations"


def install(app: Flask) -> None:
    app.jinja_env.add_extension("jinja2.ext.i18n")
    app.jinja_env.install_gettext_callables(  # type: ignore[attr-defined]
        translate, lambda one, many, count: catalogue(language()).ngettext(one, many, count), newstyle=True
    )
    app.jinja_env.policies["ext.i18n.trimmed"] = True
    app.jinja_env.globals.update(language=language, LANGUAGES=LANGUAGES)
    app.jinja_env.filters.update(say=say, when=when, decimal=decimal)


def language() -> str:
    """The one chosen on the page, or else the browser's."""
    wishes = [request.cookies.get("language", ""), *request.accept_languages.values()]
    return next((code for wish in wishes if (code := wish.lower().split("-")[0]) in LANGUAGES), "en")


@cache
def catalogue(code: str) -> NullTranslations:
    """A language's folder has one file for each subject. English needs none."""
    translations = NullTranslations()
    for path in sorted((CATALOGUES / code).glob("*.po")):
        with path.open("rb") as source:
            write_mo(compiled := io.BytesIO(), read_po(source))
        compiled.seek(0)
        translations.add_fallback(GNUTranslations(compiled))
    return translations


def translate(template: str) -> str:
    return catalogue(language()).gettext(template)


def say(message: Message) -> str:
    return message.render(translate)


def when(time: datetime) -> str:
    pattern = Message("MMM d, y, h:mm a")  # a date pattern, translated like a sentence
    return format_datetime(time.astimezone(), say(pattern), locale=language())


def decimal(number: float) -> str:
    return format_decimal(number, "0.#", locale=language())
