"""The switch that allows phones while the program runs."""

import json
import socket
import ssl
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from http.client import HTTPSConnection

import pytest

from scorer import CLASSIC, Points
from tests.web.host.test_lan import LAPTOP, PHONE, device
from tests.web.host.test_server import call
from web.host.phones import Phones
from web.host.server import networked_app, serving


class Ports:
    """Stands in for the sockets, and lists those that are open."""

    def __init__(self):
        self.open = []

    @contextmanager
    def __call__(self, app, port, certificate):
        self.open.append(port)
        try:
            yield port
        finally:
            self.open.remove(port)


@pytest.fixture
def ports():
    return Ports()


@pytest.fixture
def phones(tmp_path, ports):
    return Phones(tmp_path, 8036, lambda: [LAPTOP], ports)


def switch(games, phones, on, **request):
    return networked_app(games, phones=phones).test_client().post("/ui/pairing", json={"on": on}, **request)


def paired(games, phones):
    phone = device(games, phones)
    assert phone.get(phones.lan.invitations[0]).status_code == 303
    return phone


OTHERS = {
    "another site": {"headers": {"Origin": "https://example.org"}},
    "another port's page": {"headers": {"Origin": "http://localhost:3000"}},
    "a rebound name": {"headers": {"Host": "example.org"}},
    "this computer's network address": {"headers": {"Host": LAPTOP}},
    "the network's port": {"base_url": "https://localhost"},
    "a proxy": {"headers": {"X-Forwarded-For": PHONE}},
    "a standard proxy": {"headers": {"Forwarded": f"for={PHONE}"}},
}


@pytest.mark.parametrize("request_", OTHERS.values(), ids=OTHERS)
def test_only_this_computers_own_page_switches(games, phones, ports, request_):
    assert (switch(games, phones, True, **request_).status_code, ports.open) == (403, [])
    assert switch(games, phones, True).json["allowed"]
    assert (switch(games, phones, False, **request_).status_code, ports.open) == (403, [8036])


def test_a_paired_phone_cannot_switch_whatever_it_claims(games, phones, ports):
    switch(games, phones, True)
    phone = paired(games, phones)
    assert "data-phones" not in phone.get("/ui/pairing").json["invitation"]
    phone.set_cookie("qwirkle-pairing", phones.lan.pairing.token, domain="localhost")
    for claim in {}, {"base_url": "http://localhost"}, {"headers": {"X-Forwarded-For": "127.0.0.1"}}:
        answer = phone.post("/ui/pairing", json={"on": False}, **claim)
        assert (answer.status_code, "Only the computer" in answer.json["error"]) == (403, True)
    assert ports.open == [8036]


def test_many_taps_at_once_open_one_port_with_one_token(games, phones, ports):
    with ThreadPoolExecutor(6) as pool:
        answers = list(pool.map(lambda _: switch(games, phones, True), range(6)))
    code = phones.lan.pairing.code()
    assert all(f"{code[:3]} {code[3:]}" in answer.json["invitation"] for answer in answers)
    assert ports.open == [8036]


def test_turning_off_unpairs_for_good(games, phones, ports):
    switch(games, phones, True)
    phone, old = paired(games, phones), phones.lan.invitations[0]
    assert (switch(games, phones, False).json["allowed"], ports.open) == (False, [])
    assert phone.get("/").status_code == 403
    switch(games, phones, True)
    assert (phone.get("/").status_code, phone.get(old).status_code) == (401, 401)


def test_a_restart_opens_nothing_and_one_tap_brings_everyone_back(games, phones, ports, tmp_path):
    switch(games, phones, True)
    invitation = phones.lan.invitations[0]
    phones.close()
    later = Phones(tmp_path, 8036, lambda: [LAPTOP], ports)
    shown = networked_app(games, phones=later).test_client().get("/ui/pairing").json["invitation"]
    assert (ports.open, "come straight back" in shown) == ([], True)
    state = networked_app(games, phones=later).test_client().get("/ui/pairing/state").json
    assert (state["shut_out"], state["run"] == phones.run) == (True, False)
    assert not switch(games, later, True).json["shut_out"]
    assert later.lan.invitations[0] == invitation


def test_the_computer_hears_of_a_device_that_joins(games, phones):
    assert switch(games, phones, True).json["joined"] == 0
    assert device(games, phones).get("/pair?token=wrong").status_code == 401
    assert "phones-off" not in paired(games, phones).get("/").text
    assert networked_app(games, phones=phones).test_client().get("/ui/pairing/state").json["joined"] == 1


def test_no_network_is_said(games, phones, ports):
    phones.find_addresses = list
    assert ("on no network" in switch(games, phones, True).json["error"], ports.open) == (True, [])


def test_an_unwritable_folder_is_named(games, ports, tmp_path):
    phones = Phones(tmp_path / "unplugged", 8036, lambda: [LAPTOP], ports)
    assert "certificate.pem cannot be written" in switch(games, phones, True).json["error"]
    assert ports.open == []


def test_a_token_that_cannot_be_deleted_still_closes_the_port_and_is_never_used_again(
    games, phones, ports, tmp_path
):
    switch(games, phones, True)
    old, file = phones.lan.pairing.token, tmp_path / "pairing-token"
    file.unlink()
    file.mkdir()  # nobody can unlink that, whatever their rights
    assert ("cannot be deleted" in switch(games, phones, False).json["error"], ports.open) == (True, [])
    file.rmdir()
    file.write_text(old)
    switch(games, phones, True)
    assert phones.lan.pairing.token != old


def test_a_taken_port_is_named_and_the_next_tap_may_succeed(tmp_path):
    with serving(tmp_path) as running:
        running.phones.find_addresses = lambda: [LAPTOP]
        with socket.create_server(("", 0)) as other:
            running.phones.port = port = other.getsockname()[1]
            assert f"Port {port} is not free" in call(running.url, "/ui/pairing", {"on": True})[1]["error"]
        assert f"https://{LAPTOP}:{port}" in call(running.url, "/ui/pairing", {"on": True})[1]["invitation"]


def test_lan_is_turned_off_with_its_streams_while_this_computer_plays_on(tmp_path):
    with serving(tmp_path, lan=True) as running:
        game_id, port = running.games.start(["Ann", "Ben"], CLASSIC), running.phones.port
        trusting = ssl.create_default_context(cafile=tmp_path / "certificate.pem")
        trusting.verify_flags &= ~ssl.VERIFY_X509_STRICT
        with closing(HTTPSConnection("127.0.0.1", port, timeout=20, context=trusting)) as page:
            page.request("POST", "/ui/pairing", json.dumps({"on": False}))
            with page.getresponse() as refused:
                assert (refused.status, b"Only the computer" in refused.read()) == (403, True)
            page.request("GET", f"/ui/games/{game_id}/stream")
            with page.getresponse() as stream:
                assert call(running.url, "/ui/pairing", {"on": False})[0] == 200
                assert running.games.hub.listeners == 0
                running.games.change(game_id, 0, [Points(4)])
                assert stream.readline() == b"retry: 1000\n"
        with pytest.raises(ConnectionRefusedError):
            socket.create_connection(("127.0.0.1", port)).close()
        assert call(running.url, f"/api/games/{game_id}")[1]["version"] == 1
        running.phones.find_addresses = lambda: [LAPTOP]
        assert f":{port}" in call(running.url, "/ui/pairing", {"on": True})[1]["invitation"]
