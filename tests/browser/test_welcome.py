"""The first minute: the way to score, the options, the demo and the phones."""

from playwright.sync_api import expect

from tests.browser.acting import expect_totals, pause, press
from tests.browser.test_access import inspect


def test_options_show_while_folded_and_outlast_a_reload_and_the_way_is_remembered(phone, server):
    phone.goto("/")
    press(phone, "Add a player")
    for seat, name in enumerate(["Ann", "Ben", "Cy"]):
        phone.get_by_label("Name").nth(seat).fill(name)
    phone.get_by_label("Photos").check()
    phone.get_by_label("Cubes").check()
    phone.get_by_text("Options").click()
    phone.get_by_label("Cy", exact=True).fill("20")
    phone.get_by_label("Play to a score").fill("ten")
    phone.get_by_label("Remove this player").nth(1).click()
    phone.get_by_text("Options").click()
    press(phone, "Start the game")
    expect(phone.get_by_label("Play to a score")).to_be_focused()
    phone.get_by_label("Play to a score").fill("100")
    phone.reload()
    expect(phone.locator("#agreed li")).to_have_text(["Cy +20", "Target 100"])
    expect(phone.locator("#agreed")).to_be_in_viewport()
    inspect(phone, "#options[open]")
    press(phone, "Start the game")
    expect(phone.locator("#photo-panel")).to_be_visible()
    expect_totals(phone, 0, 20)
    rules = server.games.get(server.games.current()).rules
    assert (rules.play_to, rules.reroll_ends_turn) == (100, False)
    phone.goto("/")
    expect(phone.get_by_label("Photos")).to_be_checked()
    expect(phone.locator("#agreed")).to_be_hidden()


def test_phones_are_allowed_and_turned_off_again(device, server):
    laptop, server.phones.find_addresses = device("laptop", color_scheme="dark"), lambda: ["192.168.1.20"]
    laptop.goto("/")
    press(laptop, "Allow phones")
    expect(laptop.locator(".qr")).not_to_have_js_property("naturalWidth", 0)
    inspect(laptop, ".warning-page")
    press(laptop, "Turn off and unpair all devices")
    expect(laptop.locator("#invitation")).to_contain_text("For now only this computer")
    assert server.phones.lan is None
    pause(laptop)
    laptop.locator("#invitation").get_by_text("Allow phones").click()
    expect(laptop.locator(".address")).to_contain_text(f"192.168.1.20:{server.phones.port}")
    expect(laptop).to_have_url("/")


def test_the_demo_plays_and_leads_back(laptop, server):
    server.demo.pace = 0.1
    laptop.goto("/")
    laptop.get_by_role("link", name="Watch a demo").click()
    expect(laptop.locator("#pad .points").nth(2)).to_be_attached()
    expect(laptop.locator("#show-scores [href='#picture-owl']")).to_be_attached()
    laptop.get_by_role("link", name="Leave the demo").click()
    expect(laptop).to_have_url("/")
    assert server.games.history.ids() == []
