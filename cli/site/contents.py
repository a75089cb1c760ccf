"""Which of Python's files go to the phone."""

import re
from importlib.metadata import version
from pathlib import Path

from cli.site.packages import Files, Package
from web.pages.i18n import LANGUAGES

PROJECT = Path(__file__).parents[2]
LEFT_AT_HOME = re.compile(
    r".*__pycache__|web/(host|static|phone/shell)/|vision/replay"
    r"|vision/images/(containers|color_profiles|decoding|video)"
)
UNUSED = re.compile(
    r".*(\.dist-info|/tests|/include|/_pyinstaller|/f2py|/debug)/|.*\.(pyi|pxd|c|h|a|ini|pc|typed)$|.*_tests\."
    rf"|.*linux-gnu\.so$|numpy/(random|polynomial|testing)/|babel/locale-data/(?!({'|'.join(LANGUAGES)}|root)\.dat)"
    r"|ijson/(benchmark|dump|backends/_?yajl)|cattr/|cattrs/(preconf|strategies)/"
)
SAMPLE_TURNS = ("sample_images/__init__.py", "sample_images/game/game.json")  # for the puzzles
WITH_THE_CAMERA = re.compile(r"numpy/|vision/weights/")  # the pad does not wait for these


def files_in(folder: Path, within: Path) -> Files:
    found = sorted(path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(within).as_posix(): path.read_bytes() for path in found}


def own_files() -> Files:
    found = {
        name: data
        for package in ("scorer", "vision", "web")
        for name, data in files_in(PROJECT / package, PROJECT).items()
        if not LEFT_AT_HOME.match(name)
    }
    found |= {name: (PROJECT / name).read_bytes() for name in SAMPLE_TURNS}
    about = f"Metadata-Version: 2.1\nName: qwirkle-companion\nVersion: {version('qwirkle-companion')}\n"
    return found | {"qwirkle_companion.dist-info/METADATA": about.encode()}


def library_files(packages: dict[str, Package]) -> Files:
    return {
        name: data
        for package in packages.values()
        if package.registry == "pypi"
        for name, data in package.unzipped(lambda name: not UNUSED.match(name)).items()
    }
