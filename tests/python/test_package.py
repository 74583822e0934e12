"""What Python adds: scenes, threads, Ctrl-C, the page and the programs of the docs."""

import json
import os
import runpy
import signal
import subprocess
import threading
from pathlib import Path

import carom
import numpy as np
import pytest

PROGRAMS = Path(__file__).parents[2] / "docs" / "programs"


def small_gas() -> carom.World:
    return carom.load("gas", set={"fill.0.count": np.int64(2000), "run.solver": "exact"}).world


def test_the_command_gives_the_same_summary() -> None:
    command = [os.environ["CAROM"], "run", "gas", "--set", "fill.0.count=2000", "--until", "5", "--json"]
    expected = json.loads(subprocess.check_output(command))
    world = small_gas()
    assert carom.measure_pressure(world, 5).mean == expected["pressure"]
    summary = json.loads(json.dumps(vars(carom.summarize(world))))
    summary["state_hash"] = f"{summary['state_hash']:016x}"
    assert summary == {key: expected[key] for key in summary}


def test_another_thread_runs_during_an_advance_and_ctrl_c_ends_it() -> None:
    world = small_gas()
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    with pytest.raises(KeyboardInterrupt):
        threading.Timer(0.1, signal.raise_signal, [signal.SIGINT]).start()
        world.advance(1e5)
    signal.signal(signal.SIGINT, previous)
    assert 0 < world.time() < 1e5
    unbroken = small_gas()
    unbroken.advance_to(world.time())
    assert carom.summarize(world) == carom.summarize(unbroken)


def test_a_page_is_made_from_a_copy() -> None:
    world = carom.load("two-balls").world
    still, film = carom.view(world), carom.view(world, 2, frame_every=0.1)
    assert len(film.html) > len(still.html) and world.time() == 0
    assert film._repr_html_().count("<") == 2


def test_the_sweep_follows_henderson(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("MPLBACKEND", "agg")
    names = runpy.run_path(str(PROGRAMS / "pressure.py"))
    fractions = names["fractions"]
    assert names["measured"] == pytest.approx((1 + fractions**2 / 8) / (1 - fractions) ** 2, rel=0.03)
    assert (tmp_path / "pressure.png").exists()


def test_the_replay_ends_as_the_rehearsal(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.chdir(tmp_path)
    names = runpy.run_path(str(PROGRAMS / "picture.py"))
    assert np.array_equal(names["replay"].positions(), names["rehearsal"].positions())
    assert 200 < names["in_heart"].sum() < 300
