from itertools import combinations

import numpy as np
import pytest

from rtm.explore.palette import NEUTRAL, ink_on, topic_colour

# Machado, Oliveira and Fernandes (2009), at full severity, for linear RGB.
VISIONS = {
    "normal": np.eye(3),
    "protanopia": [[0.152, 1.053, -0.205], [0.115, 0.786, 0.099], [-0.004, -0.048, 1.052]],
    "deuteranopia": [[0.367, 0.861, -0.228], [0.280, 0.673, 0.047], [-0.012, 0.043, 0.969]],
    "tritanopia": [[1.256, -0.077, -0.179], [-0.078, 0.931, 0.148], [0.005, 0.691, 0.304]],
}
TO_XYZ = np.array([[0.4124, 0.3576, 0.1805], [0.2126, 0.7152, 0.0722], [0.0193, 0.1192, 0.9505]])


def linear(colour):
    channels = np.array(list(bytes.fromhex(colour[1:]))) / 255
    return np.where(channels <= 0.04045, channels / 12.92, ((channels + 0.055) / 1.055) ** 2.4)


def lab(colour, vision):
    xyz = TO_XYZ @ (VISIONS[vision] @ linear(colour)).clip(0, 1) / TO_XYZ.sum(axis=1)
    x, y, z = np.where(xyz > 0.008856, np.cbrt(xyz), 7.787 * xyz + 16 / 116)
    return np.array([116 * y - 16, 500 * (x - y), 200 * (y - z)])


def contrast(*colours):
    darker, lighter = sorted(TO_XYZ[1] @ linear(colour) + 0.05 for colour in colours)
    return lighter / darker


@pytest.mark.parametrize("vision", VISIONS)
def test_the_first_ten_colours_are_far_apart_for_every_kind_of_vision(vision):
    seen = [lab(topic_colour(topic), vision) for topic in range(10)]
    assert min(np.linalg.norm(a - b) for a, b in combinations(seen, 2)) > 15


def test_a_colour_shows_on_both_themes_and_its_number_shows_on_it():
    for colour in [*map(topic_colour, range(10)), NEUTRAL]:
        assert min(contrast(colour, "#FFFFFF"), contrast(colour, "#0E1117")) > 2.2
    for colour in map(topic_colour, range(50)):
        assert contrast(colour, ink_on(colour)) > 4.4
