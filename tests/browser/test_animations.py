"""The display's animations start with new elements, so its regions are replaced and not morphed."""

from tests.browser.acting import open_game
from tests.scorer.playing import place

NOTE_ANIMATIONS = """
window.played = [];
addEventListener("animationstart", ({ animationName }) => played.push(animationName));
"""


def test_the_display_lights_every_move(laptop, server):
    laptop.add_init_script(NOTE_ANIMATIONS)
    game_id = open_game(laptop, server, [place("+r1 +r2")], mode="display")
    laptop.wait_for_function("() => played.includes('spotlight')")
    laptop.evaluate("played.length = 0")
    server.games.change(game_id, 1, [place(". . +r3")])
    laptop.wait_for_function("() => played.includes('spotlight') && played.includes('pop')")
