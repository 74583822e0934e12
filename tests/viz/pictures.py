"""Measures what is in a picture. The viewer and `carom render` are held to the same checks."""

from dataclasses import dataclass

import numpy as np
from command import BLUE, GREEN, RED, YELLOW
from PIL import Image
from pytest import approx

Colour = tuple[int, int, int]
DARK_FLOOR, DARK_WALL, DARK_INK = (0x15, 0x1A, 0x26), (0x7C, 0x87, 0x9D), (0xE8, 0xEC, 0xF4)
DARK_SLOW, DARK_FAST = (0x3F, 0x58, 0xDC), (0xFF, 0xE0, 0x66)


@dataclass
class Patch:
    """The bounding box of some pixels."""

    x: float
    y: float
    width: int
    height: int


class Picture:
    def __init__(self, image: Image.Image) -> None:
        self.pixels = np.asarray(image.convert("RGB")).astype(int)

    def near(self, colour: Colour, slack: int = 100) -> np.ndarray:
        """The default takes in a ball's shading and rim."""
        return np.asarray(np.abs(self.pixels - colour).max(axis=2) <= slack)

    def patch(self, colour: Colour, slack: int = 100) -> Patch:
        rows, columns = np.nonzero(self.near(colour, slack))
        assert len(rows) > 0, f"nothing has the colour {colour}"
        width, height = np.ptp(columns) + 1, np.ptp(rows) + 1
        return Patch(columns.min() + width / 2, rows.min() + height / 2, width, height)


class BoxPicture(Picture):
    """A picture in the dark theme of a whole walled box, which is found by its sides."""

    def __init__(self, image: Image.Image, width: float) -> None:
        super().__init__(image)
        self.box = self.patch(DARK_WALL, 12)
        self.scale = (self.box.width - 3) / width

    def pixel(self, x: float, y: float) -> tuple[float, float]:
        left, bottom = self.box.x - self.box.width / 2 + 1.5, self.box.y + self.box.height / 2 - 1.5
        return left + x * self.scale, bottom - y * self.scale

    def shows(self, colour: Colour, x: float, y: float, slack: int = 20) -> bool:
        column, row = map(round, self.pixel(x, y))
        return bool(self.near(colour, slack)[row - 1 : row + 2, column - 1 : column + 2].any())

    def check_body(self, colour: Colour, centre: tuple[float, float], size: tuple[float, float]) -> None:
        patch = self.patch(colour)
        assert (patch.x, patch.y) == approx(self.pixel(*centre), abs=2)
        assert (patch.width, patch.height) == approx((size[0] * self.scale, size[1] * self.scale), abs=4)


def check_furnished(image: Image.Image, time: float) -> None:
    picture = BoxPicture(image, 40)
    assert picture.box.width / picture.box.height == approx(2, abs=0.02)
    picture.check_body(RED, (5 + 3 * time, 5), (3, 3))
    picture.check_body(GREEN, (30, 15 - time), (2, 2))
    picture.check_body(BLUE, (20 + 0.5 * time, 16), (4, 2))
    picture.check_body(YELLOW, (6, 15), (6, 4))
    assert not picture.shows(RED, 5 + 3 * time + 1.35, 5 - 1.35, 100), "a ball is round"
    assert not picture.shows(YELLOW, 6, 15, 100), "a frame is hollow"
    for wall in [(20, 2.3), (24.3, 5), (18.6, 10), (36, 5), (33, 8)]:
        assert picture.shows(DARK_WALL, *wall), wall
    for floor in [(20, 2.8), (19, 11), (33, 5)]:
        assert picture.shows(DARK_FLOOR, *floor), floor


def check_pair(image: Image.Image) -> None:
    red, green = (Picture(image).patch(colour) for colour in (RED, GREEN))
    unit = (green.x - red.x) / 6
    assert unit > 20
    assert (red.width, red.height, green.width, green.height) == approx((2 * unit, 2 * unit, 4 * unit, 4 * unit), abs=3)
    assert red.y == approx(green.y, abs=1)


CORNER_BALL = """
[world]
size = [10, 10]
periodic = [true, true]
[run]
until = 1
[[ball]]
position = [0, 0]
radius = 2
color = "#ff0000"
"""


def check_corner_ball(image: Image.Image) -> None:
    """A quarter of it shows in each corner of the periodic box, and none outside."""
    picture = Picture(image)
    box = picture.patch(RED)
    assert box.width == approx(box.height, abs=2)
    assert picture.near(RED).sum() == approx(np.pi * (0.2 * box.width) ** 2, rel=0.03)
