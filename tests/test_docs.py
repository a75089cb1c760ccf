"""The docs point only at what exists."""

import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").rglob("*.md"))]
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.relative_to(ROOT).as_posix())


def find(pattern, page):
    return re.findall(pattern, page.read_text(encoding="utf-8"), re.MULTILINE)


def links(page):
    return [link for link in find(r'(?:\]\(|src=")([^)"]+)', page) if "://" not in link]


def anchors(page):
    """As GitHub makes them of the headings."""
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in find(r"^#+ (.+)", page)}


def resolves(link, page):
    name, _, anchor = link.partition("#")
    target = page.parent / name if name else page
    return target.exists() and (not anchor or anchor in anchors(target))


@each_page
def test_links_and_pictures_resolve(page):
    assert [link for link in links(page) if not resolves(link, page)] == []


@each_page
def test_the_source_files_that_are_named_exist(page):
    paths = find(r"`((?:cli|lab|scorer|tests|vision|web)/[\w./-]*)`", page)
    assert [path for path in paths if not (ROOT / path).exists()] == []


def test_every_page_and_picture_is_linked():
    linked = {(page.parent / link.partition("#")[0]).resolve() for page in PAGES for link in links(page)}
    files = [*(ROOT / "docs").rglob("*.md"), *(ROOT / "docs").rglob("*.png")]
    assert [file for file in files if file.resolve() not in linked] == []
