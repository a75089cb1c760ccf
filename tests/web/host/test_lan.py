import os
import re
import socket
import ssl
import stat
from contextlib import closing, nullcontext
from datetime import UTC, datetime, timedelta
from html import unescape
from http.client import HTTPConnection, HTTPSConnection

import pytest
from cryptography import x509

from scorer import CLASSIC
from web.host.certificate import ensure_certificate
from web.host.pairing import TRIES, Pairing
from web.host.phones import Phones
from web.host.server import networked_app, serving

# For Flask's test client, which opens no socket.
LAPTOP, PHONE = "192.168.1.20", "192.168.1.31"
NOW = datetime(2030, 1, 1, tzinfo=UTC)


def allowed(folder, addresses=(LAPTOP,)):
    """With no socket behind it."""
    phones = Phones(folder, 8036, lambda: list(addresses), lambda app, port, certificate: nullcontext(port))
    phones.allow(None)
    return phones


@pytest.fixture
def phones(tmp_path):
    return allowed(tmp_path)


@pytest.fixture
def lan(phones):
    return phones.lan


def device(games, phones, address=PHONE):
    app = networked_app(games, phones=phones)
    app.config.update(SERVER_NAME=f"{LAPTOP}:8036", PREFERRED_URL_SCHEME="https")
    client = app.test_client()
    client.environ_base["REMOTE_ADDR"] = address
    return client


def test_an_unpaired_device_gets_nothing_from_any_route(games, phones, lan):
    game_id = games.start(["Annabel", "Benedict"], CLASSIC)
    stranger, code = device(games, phones), lan.pairing.code()
    stranger.set_cookie("qwirkle-pairing", "a guess", domain=LAPTOP)
    values = {"game_id": game_id, "filename": "base.css", "form": "json"}
    walked = 0
    for rule in stranger.application.url_map.iter_rules():
        path = re.sub(r"<(?:[^>]*:)?(\w+)>", lambda name: values.get(name[1], "1"), rule.rule)
        for method in rule.methods - ({"OPTIONS"} if rule.rule == "/pair" else set()):
            answer = stranger.open(path, method=method, json={"version": 0, "points": 5})
            assert answer.status_code == 401, (method, path)
            assert not re.search(
                f"Annabel|{game_id}|{code}|{re.escape(lan.pairing.token)}", answer.text + str(answer.headers)
            )
            walked += 1
    assert walked > 50
    assert (games.history.ids(), games.get(game_id).version) == ([game_id], 0)


def test_the_qr_codes_address_pairs_a_device_and_that_outlasts_a_restart(games, phones, lan, tmp_path):
    game_id, phone = games.start(["Ann", "Ben"], CLASSIC), device(games, phones)
    answer = phone.get(lan.invitations[0])
    assert answer.location == f"/games/{game_id}#camera"
    cookie = phone.get_cookie("qwirkle-pairing", domain=LAPTOP)
    assert (cookie.secure, cookie.http_only, cookie.same_site) == (True, True, "Lax")

    later = device(games, allowed(tmp_path))
    later.set_cookie(cookie.key, cookie.value, domain=LAPTOP)
    assert later.get(f"/api/games/{game_id}").status_code == 200


def test_a_tv_types_the_code_that_the_laptop_shows(games, phones):
    shown = device(games, phones, "127.0.0.1").get("/ui/pairing").json["invitation"]
    tv = device(games, phones)
    assert tv.post("/pair", data={"code": re.search(r"<b>(.*)</b>", shown)[1]}).status_code == 303
    assert tv.get("/").status_code == 200


def test_a_code_allows_few_tries(games, phones, lan):
    tv, code = device(games, phones), lan.pairing.code()
    for _ in range(TRIES):
        assert "That is not the code" in tv.post("/pair", data={"code": "٣"}).text
    assert "Too many wrong codes" in tv.post("/pair", data={"code": code}).text
    assert tv.post("/pair", data={"code": lan.pairing.code()}).status_code == 303


def test_a_paired_device_is_still_no_way_in_for_other_sites(games, phones, lan):
    phone = device(games, phones)
    phone.get(lan.invitations[0])
    players = {"players": ["Ann", "Ben"]}
    assert (
        phone.post("/api/games", json=players, headers={"Origin": "https://example.org"}).status_code == 403
    )
    assert phone.get("/", headers={"Host": "example.org:8036"}).status_code == 403


def test_the_certificate_is_kept_until_it_runs_out_or_lacks_an_address(tmp_path):
    first = ensure_certificate(tmp_path, [LAPTOP], NOW).read_bytes()
    made = x509.load_pem_x509_certificate(first)
    assert made.not_valid_after_utc - made.not_valid_before_utc <= timedelta(days=825)
    assert ensure_certificate(tmp_path, [LAPTOP], NOW + timedelta(days=400)).read_bytes() == first
    moved = ensure_certificate(tmp_path, [PHONE], NOW).read_bytes()
    assert first != moved == ensure_certificate(tmp_path, [LAPTOP], NOW).read_bytes()
    assert ensure_certificate(tmp_path, [LAPTOP], NOW + timedelta(days=830)).read_bytes() != moved


@pytest.mark.skipif(os.name != "posix", reason="Windows has no mode bits")
def test_the_key_and_the_token_are_their_owners_alone(tmp_path):
    ensure_certificate(tmp_path, [LAPTOP], NOW)
    Pairing(tmp_path)
    assert [stat.S_IMODE(path.stat().st_mode) for path in tmp_path.iterdir()] == [0o600, 0o600]


def test_https_answers_while_another_connection_stays_silent(tmp_path):
    with (
        serving(tmp_path, lan=True) as running,
        socket.create_connection(("127.0.0.1", running.phones.port)) as silent,
    ):
        trusting = ssl.create_default_context(cafile=tmp_path / "certificate.pem")
        trusting.verify_flags &= ~ssl.VERIFY_X509_STRICT
        with closing(HTTPSConnection("127.0.0.1", running.phones.port, context=trusting)) as server:
            origin = {"Origin": f"https://127.0.0.1:{running.phones.port}"}
            server.request("POST", "/api/games", '{"players": ["Ann", "Ben"]}', origin)
            assert server.getresponse().status == 201
        silent.setblocking(False)
        with pytest.raises(BlockingIOError):  # still open: the answer did not wait for it to time out
            silent.recv(1)


@pytest.mark.parametrize(
    ("asked", "sent_to"),
    [
        ("/", "/"),
        ("/pair?token=a-b_c", "/pair?token=a-b_c"),
        ("/api/export.json", "/api/export.json"),
        ("@example.org", "/"),
    ],
)
def test_plain_http_on_the_https_port_is_sent_to_https(tmp_path, asked, sent_to):
    with (
        serving(tmp_path, lan=True) as running,
        closing(HTTPConnection("127.0.0.1", running.phones.port, timeout=20)) as server,
    ):
        server.request("GET", asked, headers={"Host": "example.org"})
        answer = server.getresponse()
        assert (answer.status, answer.read()) == (307, b"")
        assert answer.headers["Location"] == f"https://127.0.0.1:{running.phones.port}{sent_to}"


def test_each_address_is_offered_with_a_qr_code_of_its_own(games, tmp_path):
    phones = allowed(tmp_path, [LAPTOP, "10.0.0.7"])
    lan = phones.lan
    laptop = device(games, phones, "127.0.0.1")
    shown = laptop.get("/ui/pairing").json["invitation"]
    assert re.findall(r"https://([\d.]+):8036", shown) == lan.addresses
    assert len({laptop.get(unescape(picture)).data for picture in re.findall(r'src="(.*?)"', shown)}) == 2
    assert lan.invitations[1] == f"https://10.0.0.7:8036/pair?token={lan.pairing.token}"
    assert laptop.get("/ui/pairing/qr?address=2").status_code == 404
