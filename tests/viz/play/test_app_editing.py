"""Changing a scene in the picture, in fields, with sliders and as text."""

import pytest
from browser import DESKTOP, PHONE
from command import RED
from live import PAIR, Live, crowd
from pictures import Picture
from pytest import approx
from selenium.webdriver.common.by import By
from selenium.webdriver.common.keys import Keys

SLIDER = '\n[[control]]\nkey = "ball.1.mass"\nrange = [1, 5]\nlabel = "Green"\n'
SIDES = ["Width", "Height"]
INLINE = """ball = [{ position = [11, 10], radius = 1, density = 2 },  # é 🙂
  { name = "é 🙂", position = [25, 10], radius = 1 }]
world.size = [40, 20]
"""


def test_dragging_a_ball_and_its_arrow_rewrites_only_their_numbers(live: Live) -> None:
    live.open(PAIR)
    live.drag((11, 10), (8, 14))
    assert live.text == PAIR.replace("[11, 10]", "[8, 14]")
    red = Picture(live.page.stage()).patch(RED)
    assert (red.x, red.y) == approx(live.pixels((8, 14))[0], abs=2)

    key = float(live.page.text("arrow-speed").split()[1]) / live.page["arrow-bar"].rect["width"]
    live.page.drag((red.x + 2 / key, red.y), (red.x, red.y + 1 / key))
    assert live.scene["ball"][0]["velocity"] == approx([0, -1], abs=0.01)
    live.undo()
    live.undo()
    assert live.text == PAIR
    live.page.click("redo")
    assert live.scene["ball"][0]["position"] == [8, 14]


def test_typed_numbers_go_into_the_scene(live: Live) -> None:
    live.open(PAIR)
    live.tap((11, 10))
    for field, value in [("mass", 3), ("velocity-x", "2.5"), ("restitution", 0), ("radius", 0.5)]:
        live.type(field, value)
    live.page.press(Keys.END)
    assert [row[2] for row in live.page.table("body-table")] == ["0.75"] * 3
    live.type("gravity-y", "−2")
    assert live.time == 0 and live.scene["world"] == {"size": [40, 20], "restitution": 0, "gravity": [0, -2]}


def test_a_bad_edit_gives_a_message_and_loses_nothing(live: Live) -> None:
    live.open(PAIR)
    live.drag((11, 10), (24, 10))
    assert "overlaps" in live.page["notice"].text
    for value, message in [("-1", "mass must be"), ("1,5", '"1,5" is not a number')]:
        live.type("mass", value)
        assert message in live.page["notice"].text and live.page["mass"].get_property("value") == "1"
    assert live.text == PAIR


def test_an_edit_at_a_later_moment_makes_it_the_start(live: Live) -> None:
    live.open(PAIR)
    live.page.press(Keys.END)
    live.drag((14, 10), (14, 5))
    assert live.time == 0
    assert [(ball["position"], ball["velocity"]) for ball in live.scene["ball"]] == [
        ([14, 5], [-2.5, 0]),
        ([22, 10], [0.5, 0]),
    ]
    live.undo()
    assert (live.text, live.time) == (PAIR, 6)


def test_balls_and_walls_come_and_go_and_sliders_follow_their_balls(live: Live) -> None:
    live.open(PAIR + SLIDER)
    live.page.click("tool-ball")
    live.tap((30, 4))
    live.page.click("tool-wall")
    live.drag((18, 6), (18, 14))
    assert live.scene["ball"][2] == {"position": [30, 4], "radius": 1, "mass": 3}
    assert live.scene["wall"] == [{"points": [[18, 6], [18, 14]]}]
    live.page.press(Keys.END)
    assert live.page.text("collisions") == "1 collision" and live.page.table("body-table")[0][2] == "−2"
    live.page.press(Keys.HOME, "5")
    live.tap((18, 8))
    live.tap((11, 10))
    assert "wall" not in live.scene and live.scene["control"][0]["key"] == "ball.0.mass"
    live.tap((25, 10))
    assert "control" not in live.scene and len(live.scene["ball"]) == 1


@pytest.mark.parametrize("size", [DESKTOP, PHONE], ids=["desktop", "phone"])
def test_the_opening_comment_is_shown_and_long_lines_wrap(live: Live, size: tuple[int, int]) -> None:
    live.page.emulate(size)
    live.open(f"# <b>Guess</b> first,\n# {'and then look. ' * 20}\n\n{PAIR}")
    assert live.page["about"].text == f"<b>Guess</b> first, {'and then look. ' * 20}".strip()
    assert not live.page["undo"].is_enabled()
    live.page.click("show-editor")
    field = live.page["scene-text"]
    assert [field.get_property(f"scroll{side}") - field.get_property(f"client{side}") for side in SIDES] == [0, 0]


def test_by_keyboard_alone(live: Live) -> None:
    live.open(PAIR)
    live.page.press("b")
    live.page.press("n")
    assert live.scene["ball"][2]["position"] == [20, 10] and live.page.text("body-name") == "ball 2"
    live.page.press(Keys.DELETE)
    assert live.text.strip() == PAIR.strip()


def test_inline_tables_and_dotted_keys_are_edited_too(live: Live) -> None:
    live.open(INLINE)
    live.drag((25, 10), (28, 4))
    live.type("velocity-y", 1)
    live.tap((11, 10))
    live.type("mass", 5)
    live.type("friction", 0.5)
    live.page.press("b")
    assert live.scene == {
        "ball": [
            {"position": [11, 10], "radius": 1, "mass": 5},
            {"name": "é 🙂", "position": [28, 4], "radius": 1, "velocity": [0, 1]},
            {"position": [20, 10], "radius": 1, "mass": 5},
        ],
        "world": {"size": [40, 20], "friction": 0.5},
    }
    live.page.press(Keys.DELETE)
    assert [ball["position"] for ball in live.scene["ball"]] == [[28, 4], [20, 10]]


def test_a_ball_of_a_small_fill_is_edited_alone_and_one_of_a_crowd_with_its_fill(live: Live) -> None:
    live.open("cradle")
    before = live.hash
    live.page.press("n")
    live.type("mass", 2)
    assert sorted(ball["mass"] for ball in live.scene["ball"]) == [1] * 6 + [2] and live.hash == before

    live.open(crowd(300, fill="temperature = 1"))
    live.page.press("n")
    live.type("mass", 2)
    assert live.scene["fill"] == [{"count": 300, "temperature": 1, "mass": 2}]
    live.type("velocity-x", 9)
    assert live.page["velocity-x"].get_property("value") == "9"
    live.page.press(Keys.DELETE)
    assert live.page.text("facts").startswith("299 balls")
    live.undo()
    assert live.page.text("facts").startswith("300 balls")


def test_a_slider_sets_its_key_and_is_undone_in_one_step(live: Live) -> None:
    live.open(PAIR + SLIDER)
    slider, field = (
        live.page["controls"].find_element(By.CSS_SELECTOR, f"[type={kind}]") for kind in ["range", "text"]
    )
    assert (live.page["controls"].text, field.get_property("value")) == ("Green", "3")
    slider.send_keys(Keys.END, Keys.LEFT)
    live.page.settle()
    assert 4.8 < live.scene["ball"][1]["mass"] < 5
    assert live.page.table("body-table")[1][1] == field.get_property("value")
    live.undo()
    assert (live.text, slider.get_property("value")) == (PAIR + SLIDER, "500")


def test_text_gets_the_commands_errors_and_is_never_lost(live: Live) -> None:
    live.open(PAIR)
    wrong = PAIR.replace("mass = 3", "mas = 3")
    live.write(wrong)
    assert f"carom: {live.page['scene-remarks'].text}\n" == live.carom("run", live.carom.scene(wrong), status=2).stderr
    assert live.page.table("body-table")[1][1] == "3"
    assert live.page["scene-lines"].find_element(By.CLASS_NAME, "blamed").get_property("textContent") == "mas = 3"
    live.pick_example("cradle")
    live.undo()
    assert live.text == wrong and "did you mean" in live.page["scene-remarks"].text
    live.write(PAIR.replace("mass = 3", "mass = 7"))
    assert live.page.table("body-table")[1][1] == "7" and not live.page["scene-remarks"].is_displayed()


@pytest.mark.parametrize("tool", ["move", "wall"])
def test_by_touch_on_a_phone(live: Live, tool: str) -> None:
    live.page.emulate(PHONE)
    live.open(PAIR)
    live.page.click(f"tool-{tool}")
    start = (11, 10) if tool == "move" else (5, 5)
    top = live.page["surface"].rect["y"]
    live.page.swipe(*[(x, top + y) for x, y in live.pixels(start, (5, 15))])
    if tool == "wall":
        assert live.scene["wall"] == [{"points": [[5, 5], [5, 15]]}]
    else:
        assert live.scene["ball"][0]["position"] == [5, 15]
        body = live.page["body"].rect
        assert body["y"] + body["height"] <= PHONE[1]
    assert live.page.driver.execute_script("return document.documentElement.scrollWidth") == PHONE[0]
