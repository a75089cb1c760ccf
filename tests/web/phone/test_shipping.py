"""What goes to the phone can run there. These need no browser."""

import ast
import gc
import inspect
import re
import subprocess
import sys
import tomllib
from contextlib import closing
from pathlib import Path

import cv2

import web
from cli.site.contents import UNUSED, own_files
from cli.site.packages import PINS
from cli.site.precompile import LEFT_OUT
from web.phone import opencv
from web.phone.gateway import Gateway
from web.routes.context import CAMERA_ROUTES
from web.routes.photo import ready

WEB = Path(web.__file__).parent


def shipped():
    return {name: ast.parse(source) for name, source in own_files().items() if name.endswith(".py")}


def uses_of_cv2():
    """Each name, with the call if it is one."""
    nodes = [node for tree in shipped().values() for node in ast.walk(tree)]
    calls = {node.func: node for node in nodes if isinstance(node, ast.Call)}
    return [
        (node.attr, calls.get(node))
        for node in nodes
        if isinstance(node, ast.Attribute) and isinstance(node.value, ast.Name) and node.value.id == "cv2"
    ]


def test_the_stand_in_takes_every_call_of_cv2():
    uses = [(name, call) for name, call in uses_of_cv2() if not isinstance(getattr(cv2, name), int)]
    assert "remap" in dict(uses)
    assert {name for name, _ in uses} - vars(opencv).keys() == set(), "add these to web/phone/opencv"
    for name, call in uses:
        if call:
            signature = inspect.signature(vars(opencv)[name])
            starred = any(isinstance(one, ast.Starred) for one in call.args)
            bind = signature.bind_partial if starred else signature.bind
            bind(*call.args, **{word.arg: word.value for word in call.keywords})


def test_no_module_starts_by_importing_what_stays_at_home():
    trees = shipped()
    pinned = tomllib.loads(PINS.read_text(encoding="utf-8"))["pypi"]
    libraries = {*pinned, "cv2", *sys.stdlib_module_names} - LEFT_OUT
    own = {name.removesuffix(".py").removesuffix("/__init__").replace("/", ".") for name in trees}
    imported = {
        (name, module)
        for name, tree in trees.items()
        for node in tree.body
        if isinstance(node, ast.Import | ast.ImportFrom)
        for module in (
            [node.module] if isinstance(node, ast.ImportFrom) else [one.name for one in node.names]
        )
    }
    assert ("web/app.py", "flask") in imported
    assert [one for one in imported if one[1] not in own and one[1].partition(".")[0] not in libraries] == []


def test_no_part_of_numpy_is_used_that_stays_at_home():
    used = {
        node.attr
        for tree in shipped().values()
        for node in ast.walk(tree)
        if isinstance(node, ast.Attribute) and isinstance(node.value, ast.Name) and node.value.id == "np"
    }
    assert "linalg" in used
    assert [name for name in used if UNUSED.match(f"numpy/{name}/__init__.py")] == []


def test_only_final_releases_are_pinned():
    pins = tomllib.loads(PINS.read_text(encoding="utf-8"))
    versions = [version for registry in pins.values() for version, _ in registry.values()]
    assert [one for one in versions if not re.fullmatch(r"[\d.]+(-release\.\d+)?", one)] == []


def test_every_route_that_reads_pictures_declares_it(tmp_path):
    """Such a route imports inside its function, or asks the followers for one of them."""
    reads = re.compile(
        r"^ +from (vision|web.following)|uploaded_photo|photographed_hand"
        r"|followers\(\)\.(of|start|switch|take|play|read)",
        re.M,
    )
    with closing(Gateway("", tmp_path)) as gateway:
        gateway.open()
        routes = gateway.app.view_functions.values()
        assert {route for route in routes if reads.search(inspect.getsource(route))} == CAMERA_ROUTES - {
            ready
        }
        assert gateway.needs_camera("POST", "/api/games/x/photo")
        assert not gateway.needs_camera("POST", "/api/games/x/turns")
        assert not gateway.needs_camera("GET", "/nowhere")
    gc.unfreeze()


def test_the_pad_needs_none_of_the_cameras_parts():
    code = "import sys, web.phone.gateway; print(*sys.modules)"
    loaded = set(subprocess.check_output([sys.executable, "-c", code], text=True).split())
    assert loaded & {"flask", "numpy", "cv2", "PIL", "web.host"} == {"flask"}


def test_no_page_takes_the_app_to_lie_at_the_top_of_its_site():
    """Scripts have `ask`, `go` and `address` for that, and templates `url_for`."""
    rooted = re.compile(r"""(href|src|action|location|fetch|replace|assign)\s*[=(]\s*["'`]/""")
    files = [*WEB.glob("static/*.js"), *WEB.glob("templates/**/*.html")]
    assert len(files) > 40
    assert [path.name for path in files if rooted.search(path.read_text(encoding="utf-8"))] == []
