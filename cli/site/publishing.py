"""Turns files into a site: packs the large ones, lists them all for the service worker, and writes them."""

import gzip
import hashlib
import json
from pathlib import Path, PurePosixPath

import click
from jinja2 import Environment

from cli.site.packages import Files
from web.pages.i18n import LANGUAGES, catalogue

SERVICE_WORKER, PAGE, LOST_PAGE = "service-worker.js", "index.html", "lost.html"
FOLDERS = ("runtime", "samples", "shell", "static")
TYPES = {
    ".css": "text/css",
    ".html": "text/html; charset=utf-8",
    ".jpg": "image/jpeg",
    ".js": "text/javascript",
    ".json": "application/json",
    ".mjs": "text/javascript",
    ".png": "image/png",
    ".svg": "image/svg+xml",
    ".txt": "text/plain; charset=utf-8",
    ".wasm": "application/wasm",
}


def published(pad: Files, camera: Files) -> Files:
    """The site's files. `pad` holds the two pages' templates, and the service worker without its list."""
    site, listed = {}, {}
    for part, files in (("pad", pad), ("camera", camera)):
        for name, data in files.items():
            # Not ".gz", which some hosts would unpack on the way.
            source = f"{name}.packed" if name.startswith("runtime/") else name
            site[source] = data if source == name else gzip.compress(data, 6, mtime=0)
            listed[name] = {
                "from": source,
                "bytes": len(site[source]),
                "sha256": hashlib.sha256(site[source]).hexdigest(),
                "unpacked": hashlib.sha256(data).hexdigest(),
                "type": TYPES.get(PurePosixPath(name).suffix, "application/octet-stream"),
                "part": part,
            }
    version = hashlib.sha256(json.dumps(listed).encode()).hexdigest()[:16]
    site[PAGE] = _page(pad[PAGE], version)
    listed[PAGE] |= {"bytes": len(site[PAGE]), "sha256": hashlib.sha256(site[PAGE]).hexdigest()}
    del listed[SERVICE_WORKER], listed[LOST_PAGE]
    lost = json.dumps(_page(site.pop(LOST_PAGE), version).decode())
    listing = json.dumps({"version": version, "files": listed})
    head = f"const SITE = {listing};\nconst LOST_PAGE = {lost};\n"
    site[SERVICE_WORKER] = head.encode() + site.pop(SERVICE_WORKER)  # now the last
    return site


def listing_of(folder: Path) -> dict[str, dict[str, str]]:
    """The files of the site in the folder, as its service worker knows them."""
    first = (folder / SERVICE_WORKER).read_text(encoding="utf-8").partition("\n")[0]
    files: dict[str, dict[str, str]] = json.loads(first.removeprefix("const SITE = ").rstrip(";"))["files"]
    return files


def check_free(folder: Path) -> None:
    """Other files may stay, such as a host's settings. Another site is not overwritten."""
    taken = [name for name in (PAGE, SERVICE_WORKER, "manifest.json", *FOLDERS) if (folder / name).exists()]
    if taken and not (folder / "shell" / "vault.js").exists():
        raise click.ClickException(f"{folder} holds another {taken[0]}. Choose an empty folder.")


def write(site: Files, folder: Path) -> None:
    for name, data in site.items():
        (path := folder / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(data)


def _page(template: bytes, version: str) -> bytes:
    translators = {code: catalogue(code).gettext for code in LANGUAGES}
    page = Environment(autoescape=True, trim_blocks=True, lstrip_blocks=True).from_string(template.decode())
    return page.render(version=version, translators=translators).encode()
