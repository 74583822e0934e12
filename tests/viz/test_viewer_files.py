"""Opening GSD files in the viewer: slow ones, changing ones, and those of other programs."""

from pathlib import Path
from typing import Any

import gsd.hoomd
from browser import Page
from command import FURNISHED, Carom, gas
from pictures import DARK_INK, Picture
from pytest import approx
from selenium.webdriver.common.keys import Keys

FIRST_KIND, SECOND_KIND = (0x4C, 0x8D, 0xFF), (0xFF, 0x7A, 0x45)


def open_file(page: Page, path: Path) -> None:
    page["picker"].send_keys(str(path))
    page.wait(lambda: page.text("title") == path.name)
    page.settle()


def write_foreign(path: Path, frames: list[tuple[float, dict[str, Any]]]) -> Path:
    """Each frame is the side of its box and the fields of its particles. Lz = 0 makes it two-dimensional."""
    with gsd.hoomd.open(str(path), "wb") as trajectory:
        for step, (side, particles) in enumerate(frames):
            frame = gsd.hoomd.Snapshot()
            frame.configuration.step = step
            frame.configuration.box = [side, side, 0, 0, 0, 0]
            for name, value in particles.items():
                setattr(frame.particles, name, value)
            trajectory.append(frame)
    return path


def test_opening_shows_progress_and_the_latest_pick_wins(carom: Carom, furnished: Page) -> None:
    slow, quick = carom.frames(gas(500), "slow.gsd", 0.002), carom.frames(gas(7), "quick.gsd", 1)
    furnished.driver.execute_script("""
        const [slice, held] = [File.prototype.slice, new Promise((resolve) => (window.release = resolve))];
        window.reads = 0;
        File.prototype.slice = function (...range) {
          const part = slice.apply(this, range);
          const isHeld = this.name === 'slow.gsd' && ++window.reads > 200;
          return isHeld ? {arrayBuffer: () => held.then(() => part.arrayBuffer())} : part;
        };""")
    furnished["picker"].send_keys(str(slow))
    furnished.wait(lambda: furnished.driver.execute_script("return reads > 200"))
    words = furnished["notice"].text.split()
    assert words[:2] == ["Opening", "slow.gsd:"] and 0 < int(words[2]) < 100
    furnished["picker"].send_keys(str(quick))
    furnished.wait(lambda: furnished.text("facts").startswith("7 balls"))
    furnished.driver.execute_async_script("release(); setTimeout(arguments[0], 1500)")
    assert furnished.text("facts").startswith("7 balls") and not furnished["notice"].is_displayed()
    assert furnished.driver.execute_script("return reads") < 220


def test_a_rewritten_file_is_said_to_have_changed_and_opens_again(carom: Carom, furnished: Page) -> None:
    furnished["picker"].send_keys(str(carom.frames(gas(7), "run.gsd", 0.1)))
    furnished.wait(lambda: furnished.text("facts").startswith("7 balls"))
    rewritten = carom.frames(FURNISHED, "run.gsd", 1)
    furnished.press(Keys.END)
    assert furnished["notice"].text.startswith("Cannot show run.gsd: it has changed")
    furnished["picker"].send_keys(str(rewritten))
    furnished.wait(lambda: furnished.text("facts").startswith("2 balls"))
    assert not furnished["notice"].is_displayed()


def test_a_monte_carlo_run_of_hard_disks_in_a_shrinking_box(carom: Carom, furnished: Page) -> None:
    shapes = [{"type": "Sphere", "diameter": diameter} for diameter in (2, 4)]
    disks = {"N": 2, "types": ["A", "B"], "typeid": [0, 1], "type_shapes": shapes, "position": [[-3, 0, 0], [2, 0, 0]]}
    open_file(furnished, write_foreign(carom.folder / "hpmc.gsd", [(20, disks), (10, disks)]))
    for side in (20, 10):
        assert furnished.text("facts") == f"2 balls · {side} × {side} box, periodic"
        small, large = (Picture(furnished.stage()).patch(colour, 50) for colour in (FIRST_KIND, SECOND_KIND))
        unit = (large.x - small.x) / 5
        assert (small.width, large.width) == approx((2 * unit, 4 * unit), abs=5)
        furnished.press(Keys.RIGHT)
    furnished.press("n")
    assert "Velocity" not in furnished["body-numbers"].text and not furnished["colour-speed"].is_displayed()


def test_a_lone_particle_at_the_origin(carom: Carom, furnished: Page) -> None:
    open_file(furnished, write_foreign(carom.folder / "lone.gsd", [(4, {"N": 1, "position": [[0, 0, 0]]})]))
    stage = furnished.stage()
    ball = Picture(stage).patch(FIRST_KIND, 50)
    assert (ball.x, ball.y) == approx((stage.width / 2, stage.height / 2), abs=2)


def test_images_keep_the_centre_of_mass_in_place(carom: Carom, furnished: Page) -> None:
    before = {"N": 2, "position": [[4.5, -3, 0], [-2.5, 3, 0]]}
    after = {"N": 2, "position": [[-4.5, -3, 0], [-3.5, 3, 0]], "image": [[1, 0, 0], [0, 0, 0]]}
    open_file(furnished, write_foreign(carom.folder / "images.gsd", [(10, before), (10, after)]))
    furnished.press("m")
    first = Picture(furnished.stage()).patch(DARK_INK, 10)
    furnished.press(Keys.RIGHT)
    assert furnished.text("time") == "1" and Picture(furnished.stage()).patch(DARK_INK, 10) == first
