"""Running axe-core, which finds what keeps a page from people who see little or nothing."""

import subprocess
import tempfile
from functools import cache
from pathlib import Path

from tests.browser.programs import require

_PACKAGE = "axe-core@4.14.1"
# Streamlit's markup is not ours to mend, but its colours come from our theme.
_FINDINGS = """async (options) => {
    const found = await axe.run({ ...options, resultTypes: ["violations"], elementRef: true });
    const isStreamlits = (element) =>
        element.closest('[data-testid], :root:has([data-testid="stApp"]) > head')
        && !element.closest('[data-testid="stHtml"]');
    return found.violations.flatMap(({ id, nodes }) => nodes.map((node) => ({
        id,
        impact: node.impact,
        isOurs: id === "color-contrast" || !isStreamlits(node.element),
        text: `${id}: ${node.html.slice(0, 160)} ${node.failureSummary}`,
    })));
}"""
_IS_IN_THEME = """(theme) => {
    const app = document.querySelector('[data-testid="stApp"]');
    const isMoving = ({ effect }) => effect.getComputedTiming().endTime < Infinity;
    return (!app || getComputedStyle(app).colorScheme === theme)
        && !document.getAnimations().some(isMoving);
}"""


@cache
def _script():
    """npm fetches the package once, and keeps it outside the checkout."""
    require("npm")
    with tempfile.TemporaryDirectory() as folder:
        options = ["--prefer-offline", "--ignore-scripts", "--no-audit", "--no-fund", "--silent"]
        subprocess.run(["npm", "install", "--prefix", folder, *options, _PACKAGE], check=True)
        return (Path(folder) / "node_modules/axe-core/axe.min.js").read_text("utf-8")


def findings(page):
    """All of them in the page's theme, and those of contrast in the other, which it is left in."""
    if not page.evaluate("'axe' in window"):
        page.evaluate(_script())
    is_dark = page.evaluate("matchMedia('(prefers-color-scheme: dark)').matches")
    themes = ["dark", "light"] if is_dark else ["light", "dark"]
    found = []
    for theme, options in zip(themes, [{}, {"runOnly": ["color-contrast"]}], strict=True):
        page.emulate_media(color_scheme=theme)
        page.wait_for_function(_IS_IN_THEME, arg=theme)
        found += page.evaluate(_FINDINGS, options)
    return found


def serious_findings(page):
    """Those that are serious or critical, in what we draw."""
    grave = (each for each in findings(page) if each["impact"] in ("serious", "critical"))
    return [each["text"] for each in grave if each["isOurs"]]
