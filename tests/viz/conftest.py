"""Fixtures: the command, a scene that has one of everything, and a browser."""

import os
from collections.abc import Iterator
from pathlib import Path

import pytest
from browser import Page
from command import FURNISHED, Carom
from live import Live


@pytest.fixture
def carom(tmp_path: Path) -> Carom:
    default = Path(__file__).parents[2] / "build" / "carom"
    return Carom(Path(os.environ.get("CAROM", default)).resolve(), tmp_path)


@pytest.fixture(scope="session")
def browser() -> Iterator[Page]:
    page = Page()
    yield page
    page.driver.quit()


@pytest.fixture
def page(browser: Page) -> Iterator[Page]:
    """Fails the test if the page threw, logged an error or asked the network for anything."""
    browser.emulate()
    yield browser
    assert browser.complaints() == []


@pytest.fixture
def furnished(carom: Carom, page: Page) -> Page:
    page.open(carom.frames(FURNISHED, "run.html", 0.1))
    return page


@pytest.fixture
def live(carom: Carom, page: Page) -> Live:
    """Needs a build with CAROM_PLAY."""
    return Live(carom, page)
