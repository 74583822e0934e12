"""Takes the screenshots of the docs: `screenshots.py CAROM FOLDER`."""

import sys
from pathlib import Path

from browser import Page
from command import Carom
from live import Live
from selenium.webdriver.common.keys import Keys

BOW_WAVE = Path(__file__).parents[2] / "docs" / "pictures" / "bow-wave.toml"


def take_screenshots(carom: Carom, page: Page) -> None:
    carom("run", "mixing", "--until", 400, "--frame-every", 1, "--frames", "run.html")
    page.open(carom.folder / "run.html")
    page.click("scrubber")
    page.screenshot().save(carom.folder / "viewer.png")

    live = Live(carom, page)
    live.open("two-balls")
    page.press("e", "h")
    page.screenshot().save(carom.folder / "play-pair.png")

    carom("play", BOW_WAVE, "-o", "live.html")
    page.open(carom.folder / "live.html")
    page.press("e", Keys.END)
    page.screenshot().save(carom.folder / "play-gas.png")


if __name__ == "__main__":
    browser = Page()
    try:
        take_screenshots(Carom(Path(sys.argv[1]).resolve(), Path(sys.argv[2]).resolve()), browser)
    finally:
        browser.driver.quit()
