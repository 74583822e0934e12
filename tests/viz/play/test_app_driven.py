"""Live scenes whose fixtures move, or whose balls grow, come and go."""

from command import RED
from live import PAIR, Live
from pictures import Picture
from pytest import approx
from selenium.webdriver.common.keys import Keys

# By t = 6 the wall has gone from x = 2 to x = 8, and the arc from the right of its centre to the left.
MOVING = """
[[wall]]
points = [[2, 1], [2, 6]]
velocity = [1, 0]

[[ring]]
position = [33, 5]
radius = 3
arc = [-1, 1]
spin = 0.5236

[[ring]]
position = [33, 15]
radius = 3
"""
STREAM = """[world]
size = [40, 20]
[run]
until = 20
[[source]]
region = [[1, 1], [4, 19]]
velocity = [5, 0]
rate = 10
[[sensor]]
name = "end"
region = [[30, 0], [inf, 20]]
remove = true
"""


def test_fixtures_are_erased_where_they_now_stand(live: Live) -> None:
    live.open(PAIR + MOVING)
    live.page.press("5", Keys.END)
    for point in [(2, 3), (36, 5)]:
        live.tap(point)
    assert live.text == PAIR + MOVING
    live.tap((8, 3))
    # The arc would be back at its start, so the balls must be too.
    assert "wall" not in live.scene and live.scene["ball"][0]["position"] == [11, 10]
    live.page.press(Keys.END)
    live.tap((30, 5))
    assert live.scene["ring"] == [{"position": [33, 15], "radius": 3}]


def test_a_scene_that_starts_empty_is_shown_as_the_crowd_that_it_becomes(live: Live) -> None:
    live.open(STREAM)
    assert live.page["colour-speed"].get_attribute("aria-pressed") == "true"
    live.page.press(Keys.END)
    summary = live.carom.summary(STREAM)
    assert live.hash == summary["state_hash"] and live.page.text("facts").startswith(f"{summary['balls']} balls")
    assert live.page["sensors"].text == "end: {entered} entered, {left} left".format(**summary["sensors"]["end"])
    live.page.press("n")
    assert not live.page["mass"].is_enabled()
    live.page.press(Keys.DELETE)
    assert live.text == STREAM and live.page.text("facts").startswith(f"{summary['balls'] - 1} balls")


def test_a_run_ends_at_its_pressure(live: Live) -> None:
    world = "[world]\nsize = [8, 8]\nperiodic = [true, true]\ngrowth_rate = 0.01\n"
    scene = f"{world}[run]\nuntil = 99\nuntil_pressure = 50\n[[fill]]\ncount = 30\ntemperature = 1\n"
    live.open(scene)
    summary = live.carom.summary(scene)
    for key in [Keys.END, " "]:
        live.page.press(key)
        assert "until_pressure" in live.page["notice"].text
        assert (live.time, live.hash) == (approx(summary["time"]), summary["state_hash"])


def test_a_ball_that_falls_for_ever_does_not_shrink_the_view(live: Live) -> None:
    ball = '[[ball]]\nposition = [3, 0]\ncolor = "#ff0000"\n'
    live.open(f"[world]\ngravity = [0, -10]\n[run]\nuntil = 30\n[[peg]]\nposition = [0, 0]\nradius = 2\n{ball}")
    assert Picture(live.page.stage()).patch(RED).width > 60


def test_a_pile_shows_its_force_chains_when_asked(live: Live) -> None:
    balls = "".join(f'[[ball]]\nposition = [20, {y}]\nradius = 3\ncolor = "#ff0000"\n' for y in [3, 9])
    live.open(f"[world]\nsize = [40, 20]\ngravity = [0, -10]\nrestitution = 0\n[run]\nuntil = 1\n{balls}")
    live.page.press("v", Keys.END)
    (x, y), plain = live.pixels((20, 5))[0], live.hash
    assert Picture(live.page.stage()).near(RED)[int(y), int(x)]
    live.page.click("chains")
    assert Picture(live.page.stage()).near((255, 255, 255), 40)[int(y), int(x)] and live.hash == plain
