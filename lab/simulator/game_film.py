"""Films a script: a whole game with the people in view.

Frames are put together from layers, which is cheap enough for many games. `lab.render.staged_film` makes
short films in any light and on any table.
"""

from collections.abc import Iterator
from math import ceil

import numpy as np

from lab.render.viewpoint import Viewpoint
from lab.simulator.camera_motion import in_hand, pulled_back
from lab.simulator.film_set import FilmSet
from lab.simulator.framing import view_elsewhere, view_for, view_too_near
from lab.simulator.room import Room, room_for, spots_during
from lab.simulator.script import Incident, Mishap, Script
from lab.simulator.sensor import Sensor
from vision.read.reading import Photo

SIZE = (1280, 720)


def stage_of(script: Script, seed: int, size: tuple[int, int] = SIZE) -> tuple[Room, Viewpoint]:
    """The table of that film, and its camera at the end. A cell lies at `PITCH` times its coordinates."""
    rng = np.random.default_rng([seed, 0])
    room = room_for(script, rng)
    return room, view_for(room, size, rng)


def first_view(script: Script, seed: int, room: Room, last: Viewpoint) -> Viewpoint:
    """The camera at the start. It is the `last` one, unless a mishap moves it."""
    match script.incident:
        case Incident(Mishap.OUTGROWN) as incident:
            return view_too_near(room, last, *spots_during(script, incident))
        case Incident(Mishap.PHONE_TAKEN):
            return view_elsewhere(room, last, np.random.default_rng([seed, 2]))
    return last


def film_game(
    script: Script, seed: int, size: tuple[int, int] = SIZE, rate: float = 10, start: float = 0
) -> Iterator[tuple[Photo, float]]:
    """Yields `rate` frames a second from `start` on, each as a new array with its time in seconds."""
    room, view = stage_of(script, seed, size)
    early_view = first_view(script, seed, room, view)
    shot = FilmSet(script, room, view, seed)
    early_shot = shot if early_view is view else FilmSet(script, room, early_view, seed)

    def picture(time: float) -> Photo:
        match script.incident:
            case Incident(Mishap.OUTGROWN, _, until) if time >= until:
                return pulled_back(shot.picture(time), early_view, view, time - until)
            case Incident(Mishap.PHONE_TAKEN, at, until):
                return in_hand((early_shot if time < until else shot).picture(time), time, at, until)
        return early_shot.picture(time)

    sensor = Sensor(size, rate, shot.rng)
    for number in range(ceil(start * rate), ceil(script.length * rate)):
        yield sensor.frame(picture(number / rate)), number / rate
