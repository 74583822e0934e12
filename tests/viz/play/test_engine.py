"""The engine in the page is the command's engine, and the page stands up to heavy and broken scenes."""

import os
import tomllib

import pytest
from command import FURNISHED, Carom
from live import PAIR, Live, crowd
from selenium.webdriver.common.keys import Keys

# In thousandths: how much of the run of an example with a fill or a source is compared. All of it takes minutes.
SHARE = int(os.environ.get("CAROM_TEST_SHARE", "50"))
PILE = crowd(300, "gravity = [0, -9.81]\nrestitution = 0.4\nfriction = 0.3", 'layout = "random"', until=4)


def test_every_example_has_the_commands_hash(live: Live) -> None:
    assert live.open("two-balls").stat().st_size < 3e6
    solvers = set()
    for name in [line.split()[0] for line in live.carom("examples").stdout.splitlines()]:
        if name == "gas" and SHARE < 1000:
            continue  # A million balls take long to draw without a graphics card.
        live.pick_example(name)
        assert live.text == live.carom("examples", name).stdout
        place = SHARE if {"fill", "source"} & live.scene.keys() else 1000
        live.page.seek(place)
        summary = live.carom.summary(live.text, "--until", place / 1000 * live.scene["run"]["until"])
        assert (name, live.hash) == (name, summary["state_hash"])
        solvers.add(summary["solver"])
    assert solvers == {"exact", "contact"}


@pytest.mark.parametrize("scene", [crowd(300, fill="temperature = 1", until=300), PILE], ids=["gas", "pile"])
def test_playing_and_going_back_change_no_bit(live: Live, scene: str) -> None:
    live.open(scene)
    live.page.press("]", "]", "]", " ")
    assert live.time == live.scene["run"]["until"] and live.hash == live.command_hash()
    live.page.click("scrubber")
    assert 0 < live.time < live.scene["run"]["until"] and live.hash == live.command_hash()
    live.page.press(Keys.LEFT)
    assert live.hash == live.command_hash()


def test_a_heavy_scene_slows_the_clock_and_says_so(live: Live) -> None:
    live.open("[run]\nuntil = 1e6\n[[fill]]\ncount = 50_000\narea_fraction = 0.6\ntemperature = 1\n")
    live.page.press(" ", settle=False)
    live.page.wait(lambda: live.page.text("slowed").startswith("Slowed to"))
    live.page.press(" ")
    assert live.page.text("slowed") == "" and 0 < live.time < 1000


def test_a_jam_gives_the_commands_message_and_the_run_stays(live: Live) -> None:
    piston = "[[block]]\nposition = [5, 0.5]\nsize = [1, 1]\nvelocity = [-1, 0]\nmass = inf\n"
    live.open("[world]\nsize = [9, 1]\n[run]\nuntil = 9\n[[ball]]\nposition = [0.5, 0.5]\n" + piston)
    live.page.press(Keys.END)
    assert (
        live.time == 3.5 and f"carom: {live.page['notice'].text}\n" in live.carom("run", "scene.toml", status=3).stderr
    )
    live.page.press(Keys.LEFT)
    assert live.time < 3.5 and live.hash == live.command_hash()


def test_a_scene_too_large_for_a_page_is_refused_there(live: Live) -> None:
    live.open(PAIR)
    live.write("[[fill]]\ncount = 1e8\narea_fraction = 0.3\n")
    assert "memory" in live.page.text("scene-remarks")
    live.page.press(Keys.END)
    assert live.page.text("collisions") == "1 collision"


def test_an_engine_that_fails_is_replaced(live: Live) -> None:
    live.open(PAIR)
    live.page.driver.execute_script("""
        const post = Worker.prototype.postMessage;
        Worker.prototype.postMessage = function () {
          Worker.prototype.postMessage = post;
          post.call(this, {call: 'none'});
        };""")
    live.page.press(Keys.END)
    assert live.page["notice"].text.startswith("The engine stopped")
    live.page.press(Keys.END)
    assert live.time == 6 and live.hash == live.command_hash()


def test_imported_balls_are_listed_in_the_page(live: Live) -> None:
    (live.carom.folder / "balls.csv").write_text("x,y,vx,vy\n30,3,-2.5,0.1\n3,3,7,0.3\n")
    scene = PAIR + '[[import]]\nfile = "balls.csv"\nmass = 2\n[[control]]\nkey = "ball.1.mass"\nrange = [1, 2]\n'
    scene += '[[source]]\nrate = 1\n[thermostat]\nkind = "rescale"\ntemperature = 9\n[side.top]\nrestitution = 0.5\n'
    scene += "[[sensor]]\nregion = [[0, 0], [2, 20]]\nremove = true\n"
    live.open(scene)
    live.page.press(Keys.END)
    assert live.hash == live.carom.summary(scene)["state_hash"]
    assert len(live.scene["ball"]) == 4 and live.scene["control"] == tomllib.loads(scene)["control"]
    live.write(scene)
    assert "a page cannot read files" in live.page.text("scene-remarks")


@pytest.mark.parametrize(
    ("control", "message"),
    [
        ('key = "ball.7.mass"\nrange = [1, 2]', 'a slider cannot set "ball.7.mass": "ball" is a list of 2'),
        ('key = "ball.0.mas"\nrange = [1, 2]', 'did you mean "mass"'),
        ('key = "ball.0.name"\nrange = [1, 2]', "name needs text"),
        ('key = "ball.0.mass"\nrange = [2, 1]', "range must go from a number to a greater one"),
        ('key = "ball.0.mass"', "range is missing"),
    ],
)
def test_a_bad_control_is_refused(carom: Carom, control: str, message: str) -> None:
    said = carom("play", carom.scene(f"{PAIR}[[control]]\n{control}"), status=2).stderr
    assert said.startswith("carom: scene.toml:2") and "control.0" in said and message in said
    assert not (carom.folder / "scene.html").exists()


def test_the_command_names_the_page_and_refuses_a_bad_name(carom: Carom) -> None:
    assert "two-balls.html" in carom("play").stdout and (carom.folder / "two-balls.html").exists()
    assert "must end in .html" in carom("play", carom.scene(FURNISHED), "-o", "scene.toml", status=2).stderr
    assert "No such file" in carom("play", "-o", "nowhere/page.html", status=1).stderr
