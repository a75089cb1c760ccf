"""The demo inside a running program."""

import re
from contextlib import closing

import pytest

from scorer import CLASSIC
from tests.web.host.test_lan import allowed, device
from tests.web.host.test_server import wait_until
from web.following.followers import Followers
from web.host.demo import MOST_VIEWERS, Demo
from web.host.server import networked_app


@pytest.fixture
def demo():
    with closing(Demo()) as demo:
        yield demo


@pytest.fixture
def viewer(games, demo):
    return networked_app(games, demo=demo).test_client()


def stream_of(path):
    return path.partition("#")[0].replace("/games/", "/ui/games/") + "/stream"


def test_it_plays_to_the_end_and_touches_nothing_of_the_family(games, demo):
    own, followers = games.start(["Ann", "Cy"], CLASSIC), Followers(games)
    followers.start(own, "phone")
    viewer, demo.pace = networked_app(games, followers, demo=demo).test_client(), 0
    showing = demo.show(browser_wait=0)
    assert len(list(showing.results())) == len(showing.game.turns) == 12
    assert showing.game.over
    assert "Leave the demo" in viewer.get(showing.path).text
    ui = stream_of(showing.path).removesuffix("/stream")
    resumed = viewer.post(f"{ui}/events", json={"version": showing.game.version, "event": {"type": "undo"}})
    photo = re.search('src="(.*?)"', resumed.json["display"]["regions"]["show-photo"])[1]
    assert viewer.get(photo).mimetype == "image/jpeg"
    assert (games.history.ids(), games.current(), games.statistics.standings()) == ([own], own, [])
    assert (games.changes, followers.find(own).device) == (1, "phone")
    assert viewer.get(f"/demo/api/games/{own}").status_code == 404
    assert viewer.get("/demo/").location == "/"
    assert viewer.get("/demo").location != showing.path


def test_a_second_tap_and_a_second_viewer_join_and_a_deserted_showing_starts_anew(viewer, demo):
    demo.pace = 0.2
    path, showing = viewer.get("/demo").location, demo.show()
    assert viewer.get("/demo").location == path
    with viewer.get(stream_of(path)):
        wait_until(lambda: len(showing.game.turns) > 1)
        assert viewer.get("/demo").location == path
    assert viewer.get("/demo").location != path
    assert len(list(showing.results())) < 12


def test_its_viewers_leave_threads_for_the_family(viewer):
    stream = stream_of(viewer.get("/demo").location)
    pages = [viewer.get(stream) for _ in range(MOST_VIEWERS + 1)]
    assert [page.status_code for page in pages] == [200] * MOST_VIEWERS + [503]
    for page in pages:
        page.close()


def test_only_paired_devices_watch(games, demo, tmp_path):
    phone = device(games, phones := allowed(tmp_path))
    phone.application.extensions.update(demo=demo)
    path = demo.show().path
    assert phone.get(path).status_code == 401
    phone.get(phones.lan.invitations[0])
    assert phone.get(path).status_code == 200
