"""Drives the viewer in headless Chromium."""

import io
import os
import shutil
from collections.abc import Callable
from pathlib import Path
from typing import Any

from PIL import Image
from selenium import webdriver
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.common.action_chains import ActionChains
from selenium.webdriver.common.by import By
from selenium.webdriver.remote.webelement import WebElement
from selenium.webdriver.support.wait import WebDriverWait

DESKTOP, PHONE = (1280, 720), (390, 720)
FLAGS = [
    "--headless",
    "--disable-gpu",
    "--enable-unsafe-swiftshader",  # WebGL in software.
    "--disable-dev-shm-usage",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--hide-scrollbars",
]


def find_program(name: str) -> str:
    path = shutil.which(name)
    assert path, f"{name} is not on the PATH"
    return path


class Page:
    def __init__(self) -> None:
        options = webdriver.ChromeOptions()
        options.binary_location = find_program("chromium")
        for flag in FLAGS + (["--no-sandbox"] if os.geteuid() == 0 else []):
            options.add_argument(flag)
        options.set_capability("goog:loggingPrefs", {"browser": "SEVERE"})
        self.driver = webdriver.Chrome(service=Service(find_program("chromedriver")), options=options)
        self.emulate()

    def devtools(self, command: str, **parameters: Any) -> Any:
        return self.driver.execute_cdp_cmd(command, parameters)

    def emulate(self, size: tuple[int, int] = DESKTOP, theme: str = "dark", ratio: int = 1, still: bool = True) -> None:
        """A page opens paused for a user who wants things to keep still."""
        width, height = size
        metrics = {"width": width, "height": height, "deviceScaleFactor": ratio, "mobile": min(size) < 500}
        self.devtools("Emulation.setDeviceMetricsOverride", **metrics)
        self.devtools("Emulation.setTouchEmulationEnabled", enabled=metrics["mobile"])
        media = {"prefers-color-scheme": theme, "prefers-reduced-motion": "reduce" if still else "no-preference"}
        self.devtools("Emulation.setEmulatedMedia", features=[{"name": key, "value": media[key]} for key in media])

    def complaints(self) -> list[str]:
        """The page's security policy makes any request an error, which shows here too."""
        return [entry["message"] for entry in self.driver.get_log("browser")]

    def wait(self, condition: Callable[[], object]) -> None:
        WebDriverWait(self.driver, 120, poll_frequency=0.02).until(lambda _: condition())

    def settle(self) -> None:
        self.wait(lambda: self.driver.execute_script("return document.body.ariaBusy === 'false'"))

    def open(self, path: Path) -> None:
        self.driver.get(path.as_uri())
        self.wait(lambda: self.text("energy-key"))
        self.settle()

    def __getitem__(self, element_id: str) -> WebElement:
        return self.driver.find_element(By.ID, element_id)

    def text(self, element_id: str) -> str:
        return str(self[element_id].get_property("textContent"))

    def press(self, *keys: str, settle: bool = True) -> None:
        ActionChains(self.driver).send_keys(*keys).perform()
        if settle:
            self.settle()

    def click(self, element_id: str) -> None:
        self[element_id].click()
        self.settle()

    def seek(self, place: int) -> None:
        """Puts the slider of time at one of its steps."""
        script = "arguments[0].value = arguments[1]; arguments[0].dispatchEvent(new Event('input'))"
        self.driver.execute_script(script, self["scrubber"], place)
        self.settle()

    def mouse(self, event: str, pixel: tuple[float, float], **details: Any) -> None:
        """`pixel` is within the stage."""
        corner = self["surface"].rect
        self.devtools(
            "Input.dispatchMouseEvent", type=event, x=corner["x"] + pixel[0], y=corner["y"] + pixel[1], **details
        )

    def drag(self, start: tuple[float, float], end: tuple[float, float]) -> None:
        for event, pixel in [("mousePressed", start), ("mouseMoved", end), ("mouseReleased", end)]:
            self.mouse(event, pixel, button="left", clickCount=1)
        self.settle()

    def tap(self, pixel: tuple[float, float]) -> None:
        self.drag(pixel, pixel)

    def swipe(self, start: tuple[float, float], end: tuple[float, float]) -> None:
        """With a finger, in the window's pixels."""
        for step in range(9):
            x, y = (a + (b - a) * step / 8 for a, b in zip(start, end, strict=True))
            event = "touchMove" if step else "touchStart"
            self.devtools("Input.dispatchTouchEvent", type=event, touchPoints=[{"x": x, "y": y}])
        self.devtools("Input.dispatchTouchEvent", type="touchEnd", touchPoints=[])
        self.settle()

    def table(self, holder_id: str) -> list[list[str]]:
        """For each body and the total: name, mass, vx, vy, px, py and energy."""
        script = """return [...arguments[0].querySelectorAll('tbody tr, tfoot:not([hidden]) tr')].map(
            (row) => [...row.querySelectorAll('button, b, span')].map((cell) => cell.textContent))"""
        return list(self.driver.execute_script(script, self[holder_id]))

    def drop(self, path: Path) -> None:
        data = {"items": [], "files": [str(path)], "dragOperationsMask": 1}
        for event in ["dragEnter", "dragOver", "drop"]:
            self.devtools("Input.dispatchDragEvent", type=event, x=300, y=300, data=data)

    def screenshot(self) -> Image.Image:
        return Image.open(io.BytesIO(self.driver.get_screenshot_as_png()))

    def stage(self) -> Image.Image:
        return Image.open(io.BytesIO(self["surface"].screenshot_as_png))

    def curves(self, plot_id: str) -> list[list[list[float]]]:
        """The points of each curve in a chart."""
        paths = self[plot_id].find_elements(By.CLASS_NAME, "curve")
        return [[list(map(float, point.split())) for point in path.get_attribute("d")[1:].split("L")] for path in paths]
