"""Runs in Pyodide: starts the app once, and compiles what that took, so that no phone has to."""

import sys
import zipfile
from importlib import import_module
from importlib.util import MAGIC_NUMBER
from marshal import dumps
from pathlib import Path

APP, LIBRARY = Path("/app"), Path("/pyodide/python_stdlib.zip")
OWN = ("scorer", "vision", "web")
USED_LATER = ("natsort", "numpy", "numpy.fft", "numpy.ma", "encodings.idna", "_strptime", "zipfile")
# Parts of Python's library that a page has no use for: tools for a terminal, other processes, mail and XML.
LEFT_OUT = {
    *("_pyrepl", "bdb", "doctest", "modulefinder", "optparse", "pdb", "pickletools", "pydoc", "trace"),
    *(
        "ftplib",
        "imaplib",
        "mailbox",
        "multiprocessing",
        "poplib",
        "smtplib",
        "tarfile",
        "unittest",
        "xmlrpc",
    ),
    "xml",
}
UNCHECKED = (1).to_bytes(4, "little") + bytes(8)  # in a compiled file's head: there is no source to compare


def warm_up() -> set[str]:
    """The files of all modules that were needed. The templates go into their cache on the way."""
    from web.phone.gateway import COMPILED_TEMPLATES, Gateway

    COMPILED_TEMPLATES.mkdir()
    gateway = Gateway("")
    gateway.open()
    assert gateway.app
    for name in gateway.app.jinja_env.list_templates():
        gateway.app.jinja_env.get_template(name)
    for name in USED_LATER:
        import_module(name)
    return {str(getattr(module, "__file__", "")) for module in list(sys.modules.values())}


def compiled(source: bytes, name: str) -> bytes:
    return MAGIC_NUMBER + UNCHECKED + dumps(compile(source, name, "exec", dont_inherit=True))


def main() -> None:
    sys.dont_write_bytecode = True
    used = warm_up()
    for path in list(APP.rglob("*.py")):
        if str(path) in used or path.relative_to(APP).parts[0] in OWN:
            path.with_suffix(".pyc").write_bytes(compiled(path.read_bytes(), str(path)))
            path.unlink()
    in_library = {name.partition(".zip/")[2] for name in used}
    with zipfile.ZipFile(LIBRARY) as library:
        files = {name: library.read(name) for name in library.namelist()}
    with zipfile.ZipFile(LIBRARY, "w") as library:
        for name, data in files.items():
            if name in in_library:
                library.writestr(zipfile.ZipInfo(f"{name}c"), compiled(data, name))
            elif name.partition("/")[0].removesuffix(".py") not in LEFT_OUT:
                library.writestr(zipfile.ZipInfo(name), data, zipfile.ZIP_DEFLATED)


if __name__ == "__main__":
    main()
