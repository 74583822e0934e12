"""Drives a live page as its user would."""

import tomllib
from pathlib import Path
from typing import Any

from browser import Page
from command import Carom
from pictures import BoxPicture
from selenium.webdriver.common.action_chains import ActionChains
from selenium.webdriver.common.by import By
from selenium.webdriver.common.keys import Keys

# They meet at t = 4, at x = 19 and 21.
PAIR = """# A pair
[world]
size = [40, 20]

[run]
until = 6

[[ball]]
position = [11, 10]  # on the left
velocity = [2, 0]
radius = 1
color = "#ff0000"

[[ball]]
position = [25, 10]
velocity = [-1, 0]
radius = 1
mass = 3
color = "#00ff00"
"""


def crowd(count: int, world: str = "", fill: str = "", until: float = 1000) -> str:
    return f"[world]\nsize = [40, 20]\n{world}\n[run]\nuntil = {until}\n[[fill]]\ncount = {count}\n{fill}\n"


class Live:
    def __init__(self, carom: Carom, page: Page) -> None:
        self.carom = carom
        self.page = page
        page.devtools("Browser.setDownloadBehavior", behavior="allow", downloadPath=str(carom.folder / "saved"))

    def open(self, scene: str) -> Path:
        """`scene` is the text of one, or the name of an example."""
        self.carom("play", self.carom.scene(scene) if "\n" in scene else scene, "-o", "live.html")
        self.page.driver.get("about:blank")
        self.page.open(self.carom.folder / "live.html")
        return self.carom.folder / "live.html"

    @property
    def text(self) -> str:
        return str(self.page["scene-text"].get_property("value"))

    @property
    def scene(self) -> dict[str, Any]:
        return tomllib.loads(self.text)

    @property
    def time(self) -> float:
        return float(self.page.text("time"))

    @property
    def hash(self) -> str:
        return self.page.text("state-hash").removeprefix("state_hash ")

    def command_hash(self) -> str:
        """What the command makes of the page's text, at the time on show."""
        return str(self.carom.summary(self.text, "--until", self.time)["state_hash"])

    def pixels(self, *points: tuple[float, float]) -> list[tuple[float, float]]:
        """For a box 40 wide."""
        picture = BoxPicture(self.page.stage(), 40)
        return [picture.pixel(*point) for point in points]

    def tap(self, point: tuple[float, float]) -> None:
        self.page.tap(*self.pixels(point))

    def drag(self, start: tuple[float, float], end: tuple[float, float]) -> None:
        self.page.drag(*self.pixels(start, end))

    def type(self, field_id: str, value: object) -> None:
        self.page[field_id].send_keys(Keys.CONTROL, "a", Keys.NULL, str(value), Keys.ENTER, Keys.ESCAPE)
        self.page.settle()

    def write(self, text: str) -> None:
        """Pastes over the scene's text, and waits until the page has taken it or refused it."""
        if not self.page["editor"].is_displayed():
            self.page.click("show-editor")
        self.page["scene-text"].send_keys(Keys.CONTROL, "a")
        self.page.devtools("Input.insertText", text=text)
        self.page.driver.execute_async_script("document.activeElement.blur(); setTimeout(arguments[0], 550)")
        self.page.settle()

    def undo(self) -> None:
        ActionChains(self.page.driver).key_down(Keys.CONTROL).send_keys("z").key_up(Keys.CONTROL).perform()
        self.page.settle()

    def pick_example(self, name: str) -> None:
        self.page["examples"].find_element(By.XPATH, f"option[.='{name}']").click()
        self.page.wait(lambda: self.page.text("title") == name)
        self.page.settle()

    def download(self, button_id: str, name: str) -> str:
        self.page.click(button_id)
        path = self.carom.folder / "saved" / name
        self.page.wait(lambda: path.exists() and path.stat().st_size > 0)
        return path.read_text()
