"""Short forms of the players' names, by which a table can still tell them apart."""

from collections.abc import Sequence

LENGTHS = (24, 18, 14, 12, 10, 8, 7, 6, 5, 4, 3)  # characters, with the ellipsis
TELLING = 2  # characters kept from where a name parts from its nearest


def short_forms(names: Sequence[str]) -> list[list[str]]:
    """For each player, one form for each of the lengths."""
    return [list(forms) for forms in zip(*(shorten(names, length) for length in LENGTHS), strict=True)]


def shorten(names: Sequence[str], length: int) -> list[str]:
    forms = [_short(name, [other for other in names if other != name], length) for name in names]
    alike = [form.casefold() for form in forms]
    return [
        f"{name[: length - 2]}…{seat + 1}" if alike.count(form.casefold()) > 1 else form
        for seat, (name, form) in enumerate(zip(names, forms, strict=True))
    ]


def _short(name: str, others: Sequence[str], length: int) -> str:
    if len(name) <= length:
        return name
    shared = max(_shared(name.lower(), other.lower()) for other in others)
    if shared < length - 1:
        return name[: length - 1].rstrip() + "…"
    telling = name[min(shared, len(name) - 1) :].lstrip()[: min(TELLING, length - 2)]
    return name[: length - 1 - len(telling)].rstrip() + "…" + telling


def _shared(one: str, other: str) -> int:
    pairs = enumerate(zip(one, other, strict=False))
    return next((at for at, (mine, theirs) in pairs if mine != theirs), min(len(one), len(other)))
