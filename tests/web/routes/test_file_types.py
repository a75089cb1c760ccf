import mimetypes

import pytest

from web.app import create_app


@pytest.mark.parametrize(
    ("name", "kind"),
    [("base.css", "text/css"), ("game.js", "text/javascript"), ("icon.svg", "image/svg+xml")],
)
def test_files_keep_their_types_whatever_the_registry_says(games, name, kind):
    mimetypes.add_type("text/plain", name[name.index(".") :])
    with create_app(games).test_client().get(f"/static/{name}") as answer:
        assert answer.mimetype == kind
