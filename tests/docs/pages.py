"""The README, the changelog and the pages under docs/, parsed."""

from pathlib import Path

from markdown_it import MarkdownIt

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted(ROOT.glob("docs/**/*.md"))]


def name_of(page):
    return page.relative_to(ROOT).as_posix()


def blocks(page):
    return MarkdownIt().enable("table").parse(page.read_text("utf-8"))


def inline(page, *kinds):
    """Links, images or code spans."""
    return [part for block in blocks(page) for part in block.children or [] if part.type in kinds]


def fences(page, language):
    return [block for block in blocks(page) if block.type == "fence" and block.info == language]
