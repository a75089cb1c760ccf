"""A span of dates as a condition in SQL."""

from web.games.date_span import DateSpan


def within(span: DateSpan, column: str) -> str:
    """For a table with `on_paper`, and a column that begins with the time at which its game began.

    The first test is the wider one, which an index can answer.
    """
    if not span:
        return "TRUE"
    paper, played = ([f"'{one.isoformat()}'" for one in span.bounds(kind)] for kind in (True, False))
    return (
        f"({column} >= {min(paper[0], played[0])} AND {column} < {max(paper[1], played[1])}"
        f" AND {column} >= CASE WHEN on_paper THEN {paper[0]} ELSE {played[0]} END"
        f" AND {column} < CASE WHEN on_paper THEN {paper[1]} ELSE {played[1]} END)"
    )
