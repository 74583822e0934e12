"""The viewer by keyboard alone, and by touch on a phone."""

from browser import PHONE, Page
from command import FURNISHED, GREEN, MARKUP_NAME, RED, Carom, gas
from pictures import CORNER_BALL, Picture
from pytest import approx
from selenium.webdriver.common.action_chains import ActionChains
from selenium.webdriver.common.by import By
from selenium.webdriver.common.keys import Keys


def test_keys_select_every_body_and_pan(furnished: Page) -> None:
    names = []
    for _ in range(4):
        furnished.press("n")
        names.append(furnished.text("body-name"))
    assert sorted(names) == sorted([MARKUP_NAME, "=1+1", "block 2", "block 3"])
    ActionChains(furnished.driver).key_down(Keys.SHIFT).send_keys("n").key_up(Keys.SHIFT).perform()
    furnished.settle()
    assert furnished.text("body-name") == names[-2]

    furnished.press(Keys.ESCAPE)
    start = Picture(furnished.stage()).patch(GREEN)
    furnished.press("d", "d", "a", "w", "w", "s")
    panned = Picture(furnished.stage()).patch(GREEN)
    assert (panned.x - start.x, panned.y - start.y) == approx((-60, 60), abs=1)


def test_a_row_of_the_table_selects_by_click_while_playing_and_by_key(furnished: Page) -> None:
    rows = furnished["body-table"].find_elements(By.CSS_SELECTOR, "tbody tr")
    furnished.press("l", " ", settle=False)
    ActionChains(furnished.driver).click_and_hold(rows[1]).pause(0.7).release().perform()
    furnished.press(" ")
    assert furnished.text("body-name") == "=1+1"
    rows[1].find_element(By.TAG_NAME, "button").send_keys(Keys.TAB)
    furnished.press(Keys.ENTER)
    assert furnished.text("body-name") == "block 2"


def test_playing_stops_at_the_end_unless_it_loops(furnished: Page) -> None:
    furnished.press("]", "]", "]", " ")
    assert (furnished.text("time"), furnished["play"].get_attribute("aria-label")) == ("2.0", "Play")
    furnished.press("l", " ", settle=False)
    for is_at_end in [False, True, False]:
        furnished.wait(lambda: (furnished.text("time") == "2.0") == is_at_end)  # noqa: B023


def test_space_plays_after_a_speed_was_picked(furnished: Page) -> None:
    furnished["speed"].send_keys(Keys.DOWN)
    furnished.press(" ", settle=False)
    furnished.wait(lambda: furnished.text("time") != "0.0")
    assert furnished["speed"].get_attribute("value") == "2"


def test_a_drag_ends_following(furnished: Page) -> None:
    red = Picture(furnished.stage()).patch(RED)
    furnished.tap((red.x, red.y))
    furnished.press("f")
    followed = Picture(furnished.stage()).patch(RED)
    furnished.drag((100, 100), (180, 100))
    assert Picture(furnished.stage()).patch(RED).x == approx(followed.x + 80, abs=1)
    assert furnished["follow"].get_attribute("aria-pressed") == "false"


def test_a_click_beyond_a_periodic_side_selects_nothing(carom: Carom, page: Page) -> None:
    page.open(carom.frames(CORNER_BALL, "run.html", 1))
    box = Picture(page.stage()).patch(RED)
    left, top = box.x - box.width / 2, box.y - box.height / 2
    page.tap((left - 20, top + 20))
    assert not page["body"].is_displayed()
    page.tap((left + 20, top + 20))
    assert page["body"].is_displayed()


def test_a_phone_shows_a_body_and_all_its_numbers_at_once(carom: Carom, page: Page) -> None:
    page.emulate(PHONE)
    for scene in [FURNISHED, gas(300, fill="spin = 1")]:
        page.open(carom.frames(scene, "run.html", 1))
        page.press("n")
        numbers = page["body-numbers"].rect
        assert page["body"].is_displayed() and numbers["y"] + numbers["height"] <= PHONE[1]


def test_a_swipe_over_the_slider_scrolls_and_one_along_it_seeks(carom: Carom, page: Page) -> None:
    page.emulate(PHONE)
    page.open(carom.frames(FURNISHED, "run.html", 0.1))
    slider = page["scrubber"].rect
    left, y = slider["x"], slider["y"] + slider["height"] / 2
    page.swipe((left + 8, y), (left + slider["width"] / 2, y))
    assert page.text("time") == "1.0"
    page.swipe((left + 300, y), (left + 302, y - 150))
    page.wait(lambda: page.driver.execute_script("return scrollY") > 50)
    assert (page.text("time"), page["scrubber"].get_attribute("value")) == ("1.0", "10")
