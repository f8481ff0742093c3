"""Serving the files in the `browser/` folders, at the paths that they have in the package."""

import re
from functools import cache
from pathlib import Path

from starlette.exceptions import HTTPException
from starlette.responses import Response
from starlette.staticfiles import StaticFiles
from starlette.types import Scope

PACKAGE = Path(__file__).parents[1]
KIT_FOLDER = PACKAGE / "kit" / "browser"
_CSS_IMPORT = re.compile(r'^@import "(.+)";$', re.MULTILINE)


def view_path(name: str) -> str:
    """Where the view "topics/cards" is in the package, without its suffix."""
    owner, _, view = name.partition("/")
    return f"{'kit' if owner == 'kit' else f'features/{owner}'}/browser/{view}"


@cache
def view_css(name: str) -> str:
    paths = (KIT_FOLDER / "kit.css", PACKAGE / f"{view_path(name)}.css")
    return "\n".join(_with_imports(path) for path in paths if path.exists())


def _with_imports(sheet: Path) -> str:
    """A view's style is handed over as text, which has no folder to import from."""
    text = sheet.read_text("utf-8")
    return _CSS_IMPORT.sub(lambda found: _with_imports(sheet.parent / found[1]), text)


class Scripts(StaticFiles):
    def __init__(self) -> None:
        super().__init__(directory=PACKAGE)

    async def get_response(self, path: str, scope: Scope) -> Response:
        if Path(path).parent.name != "browser":
            raise HTTPException(404)
        response = await super().get_response(path, scope)
        response.headers["Cache-Control"] = "no-cache"  # An update must not meet old scripts.
        return response
