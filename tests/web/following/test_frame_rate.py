"""How often a camera is asked for a frame."""

from lab.render.staged_film import FAR
from tests.vision.tables import row
from tests.web.following.test_camera import Phone
from web.following.frame_rate import BRISK, RESTING, SLOW, FrameRate


def paces(phone, frames):
    answers = [phone.send([frame]).json for frame in frames]
    return [FrameRate(answer["pause"], answer["rest"]) for answer in answers]


def test_the_camera_hurries_for_a_tile_and_rests_once_its_turn_is_final(games):
    phone = Phone(games)
    phone.lay(row("r1 r2"))
    phone.client.post(phone.url, json={"quiet": 8})
    assert BRISK in paces(phone, phone.film.lay(row("r3", x=2), FAR))
    waiting = paces(phone, phone.film.wait(10))
    changes = [one for one, before in zip(waiting[1:], waiting, strict=False) if one != before]
    assert changes[-4:] == [SLOW, RESTING, SLOW, RESTING]  # it is awake when the quiet time ends
    assert phone.scores == [("Ann", 2), ("Ben", 3)]


def test_a_camera_that_starts_at_a_still_table_looks_before_it_rests(games):
    phone = Phone(games)
    assert RESTING not in paces(phone, phone.film.wait(4))
    assert paces(phone, phone.film.wait(2))[-1] == RESTING
