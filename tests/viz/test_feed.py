"""Sources, sensors and force chains: in GSD files, in pictures and in the viewer."""

import gsd.hoomd
from browser import Page
from command import RED, Carom
from pictures import DARK_FLOOR, DARK_INK, BoxPicture
from PIL import Image
from pytest import approx
from selenium.webdriver.common.keys import Keys

# The world begins and ends empty.
TAP = """
world.size = [40, 20]
run.until = 8
source = [{region = [[4, 8], [4, 8]], rate = 1, count = 3, velocity = [8, 0], radius = 1, color = "#ff0000"}]
sensor = [{region = [[32, -inf], [inf, inf]], remove = true}]
"""

# The floor bears three times what the lower ball does.
STACK = """
world = {size = [40, 20], gravity = [0, -10], restitution = 0}
run.until = 8
ball = [{position = [20, 4], radius = 4, mass = 2}, {position = [20, 12], radius = 4}]
"""


def check_tap(image: Image.Image) -> None:
    """At time 4."""
    picture = BoxPicture(image, 40)
    assert [picture.shows(RED, x, 8) for x in (4, 12, 20, 28)] == [False, True, True, True]
    assert picture.shows(DARK_FLOOR, 29.5, 15.5, 3) and not picture.shows(DARK_FLOOR, 36.5, 15.5, 10)


def check_stack(image: Image.Image) -> None:
    picture = BoxPicture(image, 40)
    widths = [picture.near(DARK_INK, 60)[round(picture.pixel(20, y)[1])].sum() for y in (1.5, 10)]
    assert widths[0] / widths[1] == approx(3, rel=0.25)


def test_each_frame_has_its_own_balls(carom: Carom) -> None:
    with gsd.hoomd.open(carom.frames(TAP, "run.gsd", 1), "rb") as frames:
        ids = [list(frame.log["particles/id"][: frame.particles.N]) for frame in frames]
        assert ids == [[], [0], [0, 1], [0, 1, 2], [0, 1, 2], [1, 2], [2], [], []]
        assert frames[5].particles.position[:, 0] + frames[5].log["origin"][0] == approx([28, 20])
        assert frames[0].log["zones"].tolist() == [[4, 8, 4, 8, 0], [32, 0, 40, 20, 2]]


def test_a_picture_and_the_viewer_show_the_balls_of_the_moment_and_the_drain(carom: Carom, page: Page) -> None:
    carom("render", carom.frames(TAP, "run.gsd", 1), "-o", "out.png", "--time", 4)
    check_tap(Image.open(carom.folder / "out.png"))
    page.open(carom.frames(TAP, "run.html", 1))
    page.press(*[Keys.RIGHT] * 4)
    check_tap(page.stage())
    page.press("t", "m", "n", Keys.END)
    assert not page["notice"].is_displayed() and not page["chains"].is_displayed()


def test_chains_are_as_wide_as_their_forces(carom: Carom, page: Page) -> None:
    carom("render", carom.frames(STACK, "run.gsd", 1, "--force-chains"), "-o", "out.png", "--force-chains")
    check_stack(Image.open(carom.folder / "out.png"))
    page.open(carom.frames(STACK, "run.html", 1, "--force-chains"))
    page.press(Keys.END, "v")
    check_stack(page.stage())
    page.click("chains")
    assert not BoxPicture(page.stage(), 40).shows(DARK_INK, 20, 2)


def test_chains_must_have_been_recorded(carom: Carom) -> None:
    refusal = carom("render", carom.frames(STACK, "run.gsd", 1), "-o", "out.png", "--force-chains", status=2)
    assert "give --force-chains to the run too" in refusal.stderr
    assert "has no effect" in carom("run", "pile", "--frames", "a.xyz", "--force-chains", status=2).stderr
