"""What a player does on the page."""

from playwright.sync_api import expect

from scorer import CLASSIC


def press(page, name):
    page.get_by_role("button", name=name, exact=True).filter(visible=True).click()


def pause(page):
    """Long enough for a tap in the same place to be no double tap."""
    page.wait_for_timeout(850)


def open_game(page, server, events=(), players=("Ann", "Ben"), variant=CLASSIC, mode="points"):
    game_id = server.games.start(players, variant)
    server.games.change(game_id, 0, events)
    page.goto(f"/games/{game_id}#{mode}")
    return game_id


def start_game(page, *names, variant="Classic", options=()):
    """`options` are the labels of those to tick."""
    page.goto("/")
    page.get_by_label(variant).check()
    for seat, name in enumerate(names):
        if seat > 1:
            press(page, "Add a player")
        page.get_by_label("Name").nth(seat).fill(name)
    if options:
        page.get_by_text("Options", exact=True).click()
    for option in options:
        page.get_by_label(option).check()
    press(page, "Start the game")


def score(page, points):
    for digit in str(points):
        press(page, digit)
    press(page, "Score")


def square(page, cell):
    return page.locator(f'#board [data-x="{cell[0]}"][data-y="{cell[1]}"]')


def pick(page, tile):
    """Taps the tile where it is offered, or else finds it by its colour."""
    buttons = page.locator(f"[data-color={tile.color}][data-shape={tile.shape}]").filter(visible=True)
    if not buttons.count():
        if page.locator("#offered button").filter(visible=True).count():
            page.locator("[data-all]").click()
        page.locator(f"[data-swatch={tile.color}]").filter(visible=True).click(force=True)
    buttons.first.click(force=True)


def lay(page, cell, tile):
    if not square(page, cell).and_(page.locator(".cursor")).count():
        square(page, cell).click(force=True)
        expect(square(page, cell)).to_contain_class("cursor")
    pick(page, tile)
    expect(square(page, cell)).to_contain_class("tile")


def expect_totals(page, *totals):
    expect(page.locator("#players .total")).to_have_text([str(total) for total in totals])


def expect_pad(page, *turns):
    expect(page.locator("#pad .points")).to_have_text(list(turns))
