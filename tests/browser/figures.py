"""Saving a figure, and checking that its SVG shows outside a browser what its PNG shows."""

import io
import re
import subprocess
from xml.etree import ElementTree

import numpy as np
from PIL import Image
from scipy import ndimage

from tests.browser.downloads import save

BROWSERS_ONLY = re.compile(
    r"color\(|rgba?\(|var\(|foreignObject|<image| style=|class=|paint-order|dominant-baseline"
)


def checked_figure(page, name):
    """Returns the text that the SVG shows."""
    path = save(page, f"Save {name} as SVG")
    root = ElementTree.parse(path).getroot()
    assert not BROWSERS_ONLY.search(path.read_text("utf-8")), name
    assert root.get("font-family").startswith("Arial")
    assert root.findtext("{*}title"), name

    png = Image.open(save(page, f"Save {name} as PNG")).convert("RGB")
    size = int(root.get("width")), int(root.get("height"))
    command = ["rsvg-convert", f"--width={png.width}", f"--height={png.height}", path]
    outside = Image.open(io.BytesIO(subprocess.check_output(command))).convert("RGB")
    ours, theirs = (np.asarray(each.resize(size, Image.BOX), float) for each in (png, outside))
    assert (ours[0, 0] == 255).all(), name
    assert max(unmatched(ours, theirs), unmatched(theirs, ours)) < 0.005, name
    return " ".join("".join(text.itertext()) for text in root.iterfind(".//{*}text"))


def unmatched(image, other):
    """The share of the image's ink that is darker than all of the other's nearby.

    Two programs place letters a pixel or two apart.
    """
    darkest = ndimage.minimum_filter(other, (5, 5, 1))
    is_missing = (image < darkest - 0.15 * (255 - darkest) - 20).any(axis=2)
    return is_missing.sum() / (image < 235).any(axis=2).sum()


def check_every_figure(page):
    """The text of each figure on the page, by its name."""
    buttons = page.get_by_role("button", name=re.compile(" as SVG$")).all()
    names = [button.get_attribute("aria-label").split()[1] for button in buttons]
    return {name: checked_figure(page, name) for name in names}
