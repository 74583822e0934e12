"""Running a live scene: time, collisions, the hand, and what can be taken away."""

import csv
import io
from urllib.parse import urlencode

import pytest
from browser import DESKTOP, PHONE
from command import FURNISHED, MARKUP_NAME, RED
from live import PAIR, Live, crowd
from pictures import Picture, check_furnished
from pytest import approx
from selenium.webdriver.common.by import By
from selenium.webdriver.common.keys import Keys


def test_it_draws_what_the_viewer_draws_and_opens_recorded_runs(live: Live) -> None:
    live.open(FURNISHED)
    live.page.press("v", Keys.END)
    check_furnished(live.page.stage(), 2)
    live.page["picker"].send_keys(str(live.carom.frames(PAIR, "run.gsd", 1)))
    live.page.wait(lambda: live.page.text("end-time") == "6")
    assert not live.page["tool-move"].is_displayed()
    live.pick_example("cradle")
    assert live.page["tool-move"].is_displayed()


def test_it_plays_by_itself_and_in_slow_motion(live: Live) -> None:
    path = live.open(PAIR)
    live.page.emulate(still=False)
    live.page.driver.get(path.as_uri())
    live.page.wait(lambda: live.time > 0)
    live.page.click("start")
    live.page.press(*"[[[[", " ", settle=False)
    live.page.wait(lambda: live.page["play"].get_attribute("aria-label") == "Pause")
    live.page.driver.execute_async_script("setTimeout(arguments[0], 300)")
    live.page.press(" ")
    assert 0 < live.time < 0.1


@pytest.mark.parametrize("size", [DESKTOP, PHONE], ids=["desktop", "phone"])
def test_the_next_collision_shows_its_before_and_after(live: Live, size: tuple[int, int]) -> None:
    live.page.emulate(size)
    live.open(PAIR)
    live.page.click("next-collision")
    assert live.page["collision-time"].text == "4"
    assert [row[2] for row in live.page.table("before-table")] == ["2", "−1", "−0.25"]
    assert [row[2] for row in live.page.table("after-table")] == ["−2.5", "0.5", "−0.25"]
    live.page.click("next-collision")
    assert (live.page["collision-time"].text, live.page.text("collisions")) == ("11.2", "2 collisions")
    live.page.click("forward")
    assert not live.page["collision"].is_displayed()


def test_the_next_collision_of_one_ball_in_a_crowd_or_of_none(live: Live) -> None:
    live.open(crowd(200, fill="temperature = 1"))
    live.page.press("n")
    live.page.press("h")
    assert live.page.text("body-name") in [row[0] for row in live.page.table("after-table")]
    live.pick_example("two-balls")
    live.page.press("h")
    live.page.press("h")
    assert live.page["notice"].text.startswith("No collision comes before")


def test_a_bounce_under_gravity_has_its_before_and_after(live: Live) -> None:
    live.open("[world]\nsize = [40, 20]\ngravity = [0, -2]\nrestitution = 0.5\n[[ball]]\nposition = [5, 4.5]\n")
    for time, speed in [(2, 4), (4, 2)]:
        live.page.press("h")
        before, after = (
            float(live.page.table(f"{side}-table")[0][3].replace("−", "-")) for side in ["before", "after"]
        )
        assert (live.time, before, after) == approx((time, -speed, speed / 2), rel=0.03)


def test_a_grabbed_ball_follows_the_pointer_but_not_through_a_wall(live: Live) -> None:
    ball = '[[ball]]\nposition = [10, 10]\nradius = 1\ncolor = "#ff0000"\n'
    live.open(f"[world]\nsize = [40, 20]\n[[wall]]\npoints = [[20, 0], [20, 20]]\n{ball}")
    start, near, far, wall = live.pixels((10, 10), (6, 15), (35, 15), (20, 15))
    live.page.press(" ", settle=False)
    live.page.wait(lambda: live.time > 0)
    live.page.mouse("mousePressed", start, button="left", clickCount=1)
    live.page.mouse("mouseMoved", near, button="left")
    live.page.wait(lambda: Picture(live.page.stage()).patch(RED).y == approx(near[1], abs=3))
    live.page.mouse("mouseMoved", far, button="left")
    live.page.wait(lambda: int(live.page.text("collisions").split()[0]) > 3)
    live.page.mouse("mouseReleased", far, button="left")
    live.page.press(" ")
    assert Picture(live.page.stage()).patch(RED).x < wall[0]


def test_stirring_can_be_gone_back_through_and_undone(live: Live) -> None:
    live.open(crowd(150))
    path = live.pixels(*[(5 + 6 * step, 10) for step in range(4)])
    live.page.click("tool-stir")
    live.page.mouse("mousePressed", path[0], button="left", clickCount=1)
    for pixel in path[1:]:
        time = live.time
        live.page.mouse("mouseMoved", pixel, button="left")
        live.page.wait(lambda: live.time > time)  # noqa: B023
    live.page.mouse("mouseReleased", path[-1], button="left")
    live.page.press(" ")
    live.page.press(Keys.RIGHT)
    stirred = live.hash
    assert float(live.page.text("energy-key").split()[1]) > 0
    live.page.press(*[Keys.LEFT] * 5)
    assert live.hash != stirred
    live.page.press(*[Keys.RIGHT] * 5)
    assert live.hash == stirred
    live.undo()
    live.page.press(Keys.END)
    assert live.page.text("energy-key") == "kinetic 0"


def test_the_scene_and_the_table_are_saved(live: Live) -> None:
    live.open(FURNISHED)
    live.type("restitution", 0.5)
    live.page.press(Keys.END)
    assert live.download("save-scene", "scene.toml") == live.text
    rows = list(csv.DictReader(io.StringIO(live.download("download-table", "scene.csv"))))
    assert [row["name"] for row in rows] == [MARKUP_NAME, "'=1+1", "", ""]
    assert [rows[0][key] for key in ["time", "x", "vx", "px", "kinetic_energy"]] == ["2", "11", "3", "6", "9"]


def test_a_link_carries_the_scene_and_its_markup_stays_text(live: Live) -> None:
    markup = "</script><img src=x onerror=alert(1)>"
    path = live.open(f'{FURNISHED}[[control]]\nkey = "ball.0.mass"\nrange = [1, 5]\nlabel = "{markup}"\n')
    live.type("gravity-y", -1)
    live.page.click("copy-link")
    link, text = live.page.driver.current_url, live.text
    for address, title in [(link, "scene"), (f"{path.as_uri()}#{urlencode({'name': markup, 'scene': text})}", markup)]:
        live.page.driver.get("about:blank")
        live.page.driver.get(address)
        live.page.wait(lambda: live.page.text("facts").endswith("gravity 1"))
        assert (live.text, live.page.text("title"), live.page["controls"].text) == (text, title, markup)
    live.page.driver.get(f"{path.as_uri()}#{urlencode({'scene': f'{markup!r} = 1'})}")
    live.page.wait(lambda: "<img src=x" in live.page["scene-remarks"].text)
    assert live.page.driver.find_elements(By.TAG_NAME, "img") == []


def test_a_scene_file_opens_as_windows_saves_it(live: Live) -> None:
    live.open("cradle")
    (live.carom.folder / "mine.toml").write_bytes(b"\xef\xbb\xbf" + PAIR.replace("\n", "\r\n").encode())
    live.page["picker"].send_keys(str(live.carom.folder / "mine.toml"))
    live.page.wait(lambda: live.page.text("title") == "mine")
    live.type("friction", 0.1)
    assert live.text == PAIR.replace("20]\n", "20]\nfriction = 0.1\n")
