import io

import pytest

from tests.web.calling import start

FOREIGN = {
    "another origin": {"Origin": "https://example.org"},
    "another port": {"Origin": "http://localhost:3000"},
    "a sandboxed frame": {"Origin": "null"},
    "a rebound name": {"Host": "example.org:8036"},
    "a name that only starts alike": {"Host": "localhost.example.org"},
    "an embedded request": {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "script"},
}


@pytest.mark.parametrize("headers", FOREIGN.values(), ids=FOREIGN)
def test_other_sites_get_nothing_from_any_route(client, headers):
    game = start(client)
    values = {
        "game_id": game.split("/")[-1],
        "turn_id": 1,
        "seat": 0,
        "number": 0,
        "notice_id": "a",
        "form": "csv",
    }
    for rule in client.application.url_map.iter_rules():
        path = rule.build({**values, "filename": "game.js", "rest": "history"}, append_unknown=False)[1]
        for method in rule.methods - {"HEAD"}:
            answer = client.open(path, method=method, headers=headers, json={"version": 0, "points": 3})
            assert answer.status_code == 403, (method, path)
    assert client.get(game).json["version"] == 0


def test_the_page_itself_and_links_to_it_get_in(client):
    assert client.get("/", headers={"Origin": "http://localhost"}).status_code == 200
    assert (
        client.get("/", headers={"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "document"}).status_code
        == 200
    )
    assert client.get("/", headers={"Host": "[::1]:8036"}).status_code == 200


def test_the_content_security_policy_is_strict(client):
    policy = client.get("/").headers["Content-Security-Policy"]
    assert "default-src 'none'" in policy
    assert "frame-ancestors 'none'" in policy
    assert "unsafe" not in policy


def test_limits_come_before_decoding(client):
    assert client.post("/api/games", data=b" " * 300_000).status_code == 413
    assert "nested" in client.post("/api/games", data=b"[" * 100_000).json["error"]
    photo = client.post(
        f"{start(client)}/photo",
        data={"photo": (io.BytesIO(b"x"), "a.jpg")},
        environ_overrides={"CONTENT_LENGTH": str(100 * 2**20)},
    )
    assert (photo.status_code, "too large" in photo.json["error"]) == (413, True)
