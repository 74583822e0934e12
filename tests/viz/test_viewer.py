"""The page in a real browser: what it draws and says, and how it answers the user."""

import re

import numpy as np
import pytest
from browser import Page
from command import FURNISHED, GREEN, MARKUP_NAME, RED, Carom, gas, pair
from pictures import (
    CORNER_BALL,
    DARK_FAST,
    DARK_FLOOR,
    DARK_INK,
    DARK_SLOW,
    BoxPicture,
    Picture,
    check_corner_ball,
    check_furnished,
    check_pair,
)
from pytest import approx
from selenium.webdriver.common.by import By
from selenium.webdriver.common.keys import Keys


def test_stepping_and_scrubbing_show_the_right_frame(furnished: Page) -> None:
    check_furnished(furnished.stage(), 0)
    furnished.press(Keys.END, Keys.LEFT, Keys.LEFT, Keys.RIGHT)
    assert (furnished.text("time"), furnished.text("end-time")) == ("1.9", "2.0")
    check_furnished(furnished.stage(), 1.9)
    furnished.click("scrubber")
    furnished.click("forward")
    assert furnished.text("time") == "1.1"
    check_furnished(furnished.stage(), 1.1)
    assert not furnished["notice"].is_displayed()


def test_it_plays_by_itself_and_pauses(carom: Carom, page: Page) -> None:
    page.emulate(still=False)
    page.driver.get(carom.frames(FURNISHED, "run.html", 0.01).as_uri())
    page.wait(lambda: float(page.text("time")) > 0)
    page.press("]", "]", " ")
    assert (page["play"].get_attribute("aria-label"), page["speed"].get_attribute("value")) == ("Play", "4")
    paused_at = page.text("time")
    check_furnished(page.stage(), float(paused_at))
    page.press(" ", settle=False)
    page.wait(lambda: page.text("time") != paused_at)


def test_pan_zoom_and_fit(furnished: Page) -> None:
    start = Picture(furnished.stage()).patch(RED)
    furnished.drag((400, 300), (500, 250))
    panned = Picture(furnished.stage()).patch(RED)
    assert (panned.x - start.x, panned.y - start.y, panned.width) == approx((100, -50, start.width), abs=1)
    furnished.mouse("mouseWheel", (panned.x, panned.y), deltaX=0, deltaY=-500 * np.log(2))
    furnished.wait(lambda: Picture(furnished.stage()).patch(RED).width > panned.width + 4)
    zoomed = Picture(furnished.stage()).patch(RED)
    assert (zoomed.x, zoomed.y, zoomed.width) == approx((panned.x, panned.y, 2 * start.width), abs=3)
    furnished.press("0")
    assert Picture(furnished.stage()).patch(RED) == start


def test_a_clicked_body_shows_its_numbers_and_its_name_stays_text(furnished: Page) -> None:
    picture = BoxPicture(furnished.stage(), 40)
    furnished.tap(picture.pixel(5.5, 5.5))
    furnished.press(Keys.END, "f")
    assert furnished.text("body-name") == MARKUP_NAME and MARKUP_NAME in furnished.text("legend")
    assert furnished["legend"].find_elements(By.TAG_NAME, "b") == []
    lines = furnished["body-numbers"].text.split("\n")
    assert dict(zip(lines[::2], lines[1::2], strict=True)) == {
        "Position": "11.00, 5.00",
        "Velocity": "3, 0",
        "Speed": "3",
        "Radius": "1.5",
        "Mass": "2",
        "Momentum": "6, 0",
        "Kinetic energy": "9",
    }
    stage = furnished.stage()
    followed = Picture(stage).patch(RED)
    assert (followed.x, followed.y) == approx((stage.width / 2, stage.height / 2), abs=1.5)
    furnished.press("0")
    furnished.tap(picture.pixel(3, 15))
    assert furnished.text("body-name") == "block 3"
    furnished.tap(picture.pixel(6, 15))
    assert not furnished["body"].is_displayed()


def test_colouring_and_its_legend(furnished: Page) -> None:
    furnished.click("colour-speed")
    picture = BoxPicture(furnished.stage(), 40)
    assert picture.shows(DARK_FAST, 5, 5.3) and picture.shows(DARK_SLOW, 3, 15)
    assert furnished.text("legend") == "Speed03"
    furnished.press("c")
    picture = BoxPicture(furnished.stage(), 40)
    assert picture.shows(DARK_FAST, 5, 5.3) and picture.shows(DARK_SLOW, 30.3, 15)
    assert furnished.text("legend") == "Radius11.5"


def test_arrows_trails_and_centre_of_mass(furnished: Page) -> None:
    # At the end the red ball has come from (5, 5) to (11, 5), and the free bodies balance at (14.5, 9.5).
    def marks() -> list[bool]:
        picture = BoxPicture(furnished.stage(), 40)
        has_trail = picture.shows((160, 10, 15), 8.7, 5, 50)
        return [picture.shows(DARK_INK, 14, 5, 70), has_trail, picture.shows(DARK_INK, 14.35, 9.65)]

    furnished.press(Keys.END)
    assert marks() == [True, False, False]
    furnished.press("v", "t", "m")
    assert marks() == [False, True, True]


def test_energy_and_momentum_of_a_falling_ball(carom: Carom, page: Page) -> None:
    scene = "[world]\ngravity = [0, -2]\n[run]\nuntil = 3\n[[ball]]\nposition = [0, 10]\nvelocity = [2, 0]"
    page.open(carom.frames(scene, "run.html", 0.5))
    page.press(Keys.END)
    assert page.text("energy-key") == "kinetic 20potential 2total 22"
    assert page.text("momentum-key") == "x 2y −6"
    assert page.table("body-table") == [["ball 0", "1", "2", "−6", "2", "−6", "20"]]
    kinetic, _, total = (np.array(curve)[:, 1] for curve in page.curves("energy-plot"))
    assert np.ptp(total) == 0
    assert (kinetic - kinetic[0]) / (kinetic[-1] - kinetic[0]) == approx((np.arange(7) / 6) ** 2, abs=0.01)
    page.click("energy-plot")
    assert page.text("time") == "1.5"


@pytest.mark.parametrize("fill", ["", "radius = [0.2, 0.6]\ndensity = 1"], ids=["alike", "mixed"])
def test_a_gas_follows_maxwells_curve(carom: Carom, page: Page, fill: str) -> None:
    page.open(carom.frames(gas(30_000, 0, "periodic = [true, true]", f"velocity = [5, 0]\n{fill}"), "run.html", 1))
    assert page.text("temperature") == "1"
    script = "return [...document.querySelectorAll('.bar')].map((bar) => bar.getBBox())"
    bars = page.driver.execute_script(script)
    curve = np.array(page.curves("speeds-plot")[0])
    expected = np.interp([bar["x"] + bar["width"] / 2 for bar in bars], curve[:, 0], curve[:, 1])
    tallest = max(bar["height"] for bar in bars)
    assert tallest > 40 and [bar["y"] for bar in bars] == approx(expected, abs=0.08 * tallest)


@pytest.mark.parametrize(
    "scene", [pair(1e-9, 0), pair(1, 1e9), "[world]\nsize = [1e10, 1e10]\n" + pair(1, 9e9)], ids=["tiny", "far", "huge"]
)
def test_any_scale(carom: Carom, page: Page, scene: str) -> None:
    page.open(carom.frames(scene, "run.html", 1))
    check_pair(page.stage())


def test_a_ball_shows_across_periodic_sides(carom: Carom, page: Page) -> None:
    page.open(carom.frames(CORNER_BALL, "run.html", 1))
    check_corner_ball(page.stage())


def test_a_thinned_page_says_so_and_a_dropped_file_has_every_frame(carom: Carom, page: Page) -> None:
    frames = carom.frames(FURNISHED, "run.gsd", 0.002)
    said = carom("view", frames, "--megabytes", 0.2).stderr
    assert (carom.folder / "run.html").stat().st_size <= 200_000
    page.open(carom.folder / "run.html")
    kept = re.search(r"holds (\d+) of the run's 1001 frames", page["notice"].text)
    assert kept and page["notice"].text in said
    assert page["scrubber"].get_attribute("max") == str(int(kept[1]) - 1)
    page.press(Keys.END)
    check_furnished(page.stage(), 2)

    page.drop(frames)
    page.wait(lambda: page["scrubber"].get_attribute("max") == "1000")
    page.press(Keys.END, Keys.LEFT)
    assert page.text("time") == "1.998" and not page["notice"].is_displayed()
    check_furnished(page.stage(), 1.998)


def test_a_bad_file_is_named_and_the_run_stays(carom: Carom, furnished: Page) -> None:
    (carom.folder / "short.gsd").write_bytes(carom.frames(FURNISHED, "run.gsd", 1).read_bytes()[:2000])
    for name, cause in [("scene.toml", "it is not a GSD file"), ("short.gsd", "it is cut short")]:
        furnished["picker"].send_keys(str(carom.folder / name))
        furnished.wait(lambda: furnished.text("notice-text") == f"Cannot show {name}: {cause}.")  # noqa: B023
    furnished.press(Keys.END)
    check_furnished(furnished.stage(), 2)


def test_a_million_balls(carom: Carom, page: Page) -> None:
    page.open(carom.frames(gas(1_000_000, 0, fill='color = "#ff1a26"'), "run.html", 1))
    assert page.text("facts").startswith("1,000,000 balls")
    picture = BoxPicture(page.stage(), 1)
    (left, bottom), (right, top) = (map(round, picture.pixel(share, share)) for share in (0.02, 0.98))
    cover = (picture.pixels[top:bottom, left:right, 0] - DARK_FLOOR[0]) / (255 - DARK_FLOOR[0])
    for part in np.array_split(cover, 8):
        assert part.mean() == approx(0.3, abs=0.015)


def test_on_a_phone_in_the_light(carom: Carom, page: Page) -> None:
    page.emulate((390, 844), "light", ratio=2)
    page.open(carom.frames(FURNISHED, "run.html", 1))
    assert page.driver.execute_script("return document.documentElement.scrollWidth") == 390
    assert page["play"].rect["y"] < 700
    before = Picture(page.stage())
    assert before.near((255, 255, 255), 0).mean() > 0.25

    green, top = before.patch(GREEN), page["surface"].rect["y"]
    for event, reach in [("touchStart", 20), ("touchMove", 40), ("touchEnd", 40)]:
        fingers = [{"x": green.x / 2 + side * reach, "y": top + green.y / 2} for side in (-1, 1)]
        page.devtools("Input.dispatchTouchEvent", type=event, touchPoints=fingers)
    page.settle()
    assert Picture(page.stage()).patch(GREEN).width == approx(2 * green.width, abs=4)
    page.click("theme")
    assert Picture(page.stage()).near(DARK_FLOOR, 0).mean() > 0.25
