"""What the viewer says and draws must not mislead."""

import re

import numpy as np
import pytest
from browser import DESKTOP, PHONE, Page
from command import FURNISHED, RED, Carom, gas
from pictures import CORNER_BALL, DARK_INK, Picture
from PIL import Image
from pytest import approx
from selenium.webdriver.common.by import By
from selenium.webdriver.common.keys import Keys

ATOMS = """
[run]
until = 1e-11
[[ball]]
name = "an argon atom"
position = [0, 0]
velocity = [412.3456, -123.456]
radius = 1.88e-10
mass = 6.63351e-26
[[ball]]
position = [2e-9, -5e-10]
velocity = [-1234.56, 23.45]
radius = 1.4e-10
mass = 6.64651e-27
"""


def test_the_table_adds_up(carom: Carom, page: Page) -> None:
    carom("run", "two-balls", "--frames", "run.html")
    page.open(carom.folder / "run.html")
    page.press(Keys.END)
    assert page.table("body-table") == [
        ["light", "1", "−2.5", "0", "−2.5", "0", "3.125"],
        ["heavy", "3", "0.5", "0", "1.5", "0", "0.375"],
        ["Total", "4", "−0.25", "0", "−1", "0", "3.5"],
    ]
    assert page.text("collisions") == "1 collision" and page["collisions"].find_elements(By.XPATH, "ancestor::nav")
    assert page["energy"].text.startswith("TOTAL ENERGY") and page["momentum"].text.startswith("TOTAL MOMENTUM")


@pytest.mark.parametrize("size", [DESKTOP, PHONE], ids=["desktop", "phone"])
def test_the_table_has_room_for_si_units(carom: Carom, page: Page, size: tuple[int, int]) -> None:
    page.emulate(size)
    page.open(carom.frames(ATOMS, "run.html", 1e-11))
    assert page.table("body-table")[0][1:5] == ["6.63351e−26", "412.346", "−123.456", "2.7353e−23"]
    script = "return [arguments[0], ...arguments[0].querySelectorAll('td')].some((e) => e.scrollWidth > e.clientWidth)"
    assert not page.driver.execute_script(script, page["body-table"])


def test_a_small_scene_has_a_frame_at_each_hit(carom: Carom, page: Page) -> None:
    carom("run", "pi-blocks", "--frames", "run.html")
    page.open(carom.folder / "run.html")
    script = """const read = (frame) => atob(JSON.parse(frame.text)['log/collisions'][2]);
        return [...document.querySelectorAll('.frame')].map(read).map((n) => n.charCodeAt(0) + 256 * n.charCodeAt(1))"""
    counts = page.driver.execute_script(script)
    assert counts == sorted(counts) and set(counts) == set(range(315))
    page.seek(counts.index(158) - 1)
    page.press(Keys.RIGHT)
    assert page.text("collisions") == "158 collisions" and len(page.text("time")) > 6


def test_the_last_moment_is_a_frame(carom: Carom, page: Page) -> None:
    page.open(carom.frames(FURNISHED, "run.html", 0.75))
    page.press(Keys.END)
    assert (page.text("time"), page["scrubber"].get_attribute("max")) == ("2", "3")

    crushed = "[world]\nsize = [9, 1]\n[run]\nuntil = 99\n[[ball]]\nposition = [0.5, 0.5]\n"
    piston = "[[block]]\nposition = [5, 0.5]\nsize = [1, 1]\nvelocity = [-1, 0]\nmass = inf"
    carom("run", carom.scene(crushed + piston), "--frames", "run.html", "--frame-every", 2, status=3)
    page.open(carom.folder / "run.html")
    assert page.text("end-time") == "3.5"


def test_a_default_page_can_be_sent(carom: Carom) -> None:
    assert "holds" not in carom("run", "mixing", "--frames", "run.html", "--frames", "run.gsd").stderr
    carom("view", "run.gsd", "-o", "view.html")
    for name in ["run.html", "view.html"]:
        assert 7e6 < (carom.folder / name).stat().st_size < 1e7


def test_arrows_have_no_stripes(carom: Carom, page: Page) -> None:
    page.open(carom.frames(gas(128 * 128, 0, fill="velocity = [0, 30]"), "run.html", 1))
    page.press("v")
    ink = Picture(page.stage()).near(DARK_INK, 90)
    used = np.nonzero(ink.any(axis=0))[0]
    columns = ink[:, used[0] : used[-1]].sum(axis=0)
    strips = [strip.sum() for strip in np.array_split(columns, 32)]
    assert min(strips) > 0.4 * np.mean(strips)


def test_arrows_stay_as_a_gas_cools_and_their_key_says_so(carom: Carom, page: Page) -> None:
    cooling = gas(300, 3000, "periodic = [true, true]\nrestitution = 0.9\ncontact_duration = 1e-5", 'color = "#ff0000"')
    page.open(carom.frames(cooling, "run.html", 3000))
    page.press("v")
    hot_ink, hot_speed = Picture(page.stage()).near(DARK_INK, 90).sum(), float(page.text("arrow-speed").split()[1])
    page.press(Keys.END)
    assert Picture(page.stage()).near(DARK_INK, 90).sum() > 0.5 * hot_ink
    assert float(page.text("arrow-speed").split()[1]) < hot_speed / 10


def test_the_histogram_owns_up_to_what_is_off_its_scale(carom: Carom, page: Page) -> None:
    scene = "[world]\nsize = [50, 50]\n[run]\nuntil = 0\n[[fill]]\ncount = 100\ntemperature = 1\n"
    page.open(carom.frames(scene + "[[ball]]\nposition = [1, 1]\nvelocity = [20, 20]", "run.html", 1))
    assert page["fast-tail"].text == "Off the scale: 1 ball, with 80 % of the energy"


def test_named_kinds_have_their_own_colours(carom: Carom, page: Page) -> None:
    carom("run", "dense-mixture", "--until", 0, "--frames", "run.html", "--frames", "run.gsd")
    carom("render", "run.gsd", "-o", "run.png")
    page.open(carom.folder / "run.html")
    assert re.fullmatch(r"small \(1,208\)large \(1,208\)", page.text("legend"))
    for image in [page.stage(), Image.open(carom.folder / "run.png")]:
        for colour in [(0x4C, 0x8D, 0xFF), (0xFF, 0x7A, 0x45)]:
            assert Picture(image).near(colour, 30).mean() > 0.05


def test_the_centre_of_mass_glides_while_a_ball_crosses_a_periodic_side(carom: Carom, page: Page) -> None:
    balls = "[[ball]]\nposition = [9, 2]\nvelocity = [1, 0]\n[[ball]]\nposition = [1, 8]\n"
    world = "[world]\nsize = [10, 10]\nperiodic = [true, true]\n[run]\nuntil = 3\n"
    page.open(carom.frames(CORNER_BALL, "box.html", 1))
    box = Picture(page.stage()).patch(RED)
    page.open(carom.frames(world + balls, "run.html", 1))
    page.press("v", "m")
    for time in range(4):
        mark = Picture(page.stage()).patch(DARK_INK, 20)
        assert (mark.x - box.x) * 10 / box.width == approx(time / 2, abs=0.05)
        page.press(Keys.RIGHT)
