"""The games and the study of the docs, run as their users would run them."""

import math
import runpy
import subprocess
import sys
from pathlib import Path

import carom
import pytest
from PIL import Image

PROGRAMS = Path(__file__).parents[2] / "docs" / "programs"


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("MPLBACKEND", "agg")


def test_fruit_merges_up_to_radius_12_with_none_refused_or_thrown() -> None:
    names = runpy.run_path(str(PROGRAMS / "fruit.py"))  # A refusal would raise.
    summary = carom.summarize(names["world"])
    assert names["world"].radii().max() == 12 and names["merges"] > 30
    assert names["top_speed"] < 1.2 * math.sqrt(2 * 150 * names["HEIGHT"])  # A fall from the top.
    assert summary.escaped == 0 and summary.max_overlap < 0.03
    assert Path("fruit.html").stat().st_size > 1e6


def test_the_paddle_stalls_at_the_sides_and_the_bricks_go() -> None:
    names = runpy.run_path(str(PROGRAMS / "breakout.py"))
    world = names["world"]
    assert names["stalled"] > 500 and len(names["bricks"]) < 9
    assert world.body(names["paddle"]).position[1] == 2 and world.body_count() == 2
    assert carom.summarize(world).max_overlap < 0.03
    with Image.open("breakout.gif") as film:
        assert film.n_frames == pytest.approx(world.time() / 3 * 10 + 1, abs=1)


def test_pressed_copies_of_a_saved_pile_bear_the_lid_and_their_weight() -> None:
    lines = subprocess.check_output([sys.executable, PROGRAMS / "force_chains.py"], text=True).splitlines()
    assert len(lines) == 3 and Path("force_chains.png").exists()
    for load, floor, all_sides in (map(float, line.split()) for line in lines):
        assert all_sides == pytest.approx(load + 4000, rel=0.01)
        assert floor == pytest.approx(all_sides, rel=0.25)  # The rest is friction on the sides, either way.
