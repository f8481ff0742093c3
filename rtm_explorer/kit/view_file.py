"""A view as one HTML file that plays offline, from the scripts that draw it in the app.

Nothing here needs Streamlit, so the commands use it too.
"""

import json
import posixpath
import re
from base64 import b64encode
from collections.abc import Iterable, Mapping, Sequence
from hashlib import sha256
from typing import Any, NamedTuple

from pydantic_core import to_json

from rtm_explorer import __version__
from rtm_explorer.server.scripts import KIT_FOLDER, PACKAGE, view_css, view_path

_HOST = "kit/browser/view-file.js"
_IMPORT = re.compile(r'^(import\b[^;"]*")(\.[^"]+)"', re.MULTILINE)
_STYLE_PARTS = ("number", "name", "title", "colour", "ink", "hidden")


class SavedView(NamedTuple):
    view: str
    """As `browser_view` names it. Its script is told `isFile`, and must then offer nothing that
    needs the server."""
    data: Any
    """Anyone with the file can read this, so it holds only what the view shows."""
    title: str
    intro: str
    """What the view shows and how to use it, for someone who has never seen the app."""
    notes: Sequence[str] = ()
    """How it was made, and what it leaves out."""


def as_html(saved: SavedView, library: str = "") -> str:
    """`library` is a classic script that the view needs."""
    view = f"{view_path(saved.view)}.js"
    imports = json.dumps({"imports": _modules([_HOST, view])})
    start = f'import {{ play }} from "{_HOST}"; import draw from "{view}"; play(draw);'
    scripts = {"text/javascript": library, "importmap": imports, "module": start}
    scripts = {kind: text for kind, text in scripts.items() if text}
    hashes = (f"'sha256-{_base64(sha256(text.encode()).digest())}'" for text in scripts.values())
    return page(
        "view_file.html",
        title=saved.title,
        intro=saved.intro,
        notes=saved.notes,
        allowed_scripts=" ".join([*hashes, "data:"]),
        scripts=scripts,
        # With no "<", users' text can neither end the element nor open a comment in it.
        payload=to_json({"css": view_css(saved.view), "data": saved.data})
        .decode()
        .replace("<", r"\u003c"),
    )


def page(template: str, **values: Any) -> str:
    """From a template that is or extends `view_file.html`, by its path from this folder."""
    import jinja2

    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader([KIT_FOLDER.parent, PACKAGE]),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
    )
    return environment.get_template(template).render(version=__version__, **values)


def shown_styles(
    styles: Sequence[Mapping[str, Any]], shown: Iterable[int]
) -> list[dict[str, Any] | None]:
    """Topics' styles without their notes, and None for each topic that is not `shown`."""
    wanted = set(shown)
    return [
        {part: style[part] for part in _STYLE_PARTS if part in style} if topic in wanted else None
        for topic, style in enumerate(styles)
    ]


def _modules(paths: list[str]) -> dict[str, str]:
    """These scripts and all that they import, as data addresses, by their paths in the package.

    A data address has no folder, so each relative import is rewritten to such a path.
    """
    found: dict[str, str] = {}

    def add(path: str) -> str:
        def resolved(statement: re.Match[str]) -> str:
            target = posixpath.normpath(posixpath.join(posixpath.dirname(path), statement[2]))
            return f'{statement[1]}{add(target)}"'

        if path not in found:
            source = _IMPORT.sub(resolved, (PACKAGE / path).read_text("utf-8"))
            found[path] = f"data:text/javascript;charset=utf-8;base64,{_base64(source.encode())}"
        return path

    for path in paths:
        add(path)
    return found


def _base64(content: bytes) -> str:
    return b64encode(content).decode()
