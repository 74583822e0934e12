"""Pours balls twice. The first run tells where each will lie, and the second colours them to make a picture."""

from pathlib import Path

import carom
import numpy as np

SECONDS = 8
rng = np.random.default_rng(1)
starts = [(x + rng.uniform(-0.1, 0.1), y) for y in np.arange(10, 58, 1.3) for x in np.arange(1, 27.5, 1.3)]


def pour(colors: list[str]) -> carom.World:
    world = carom.World(size=(28, 60), gravity=(0, -10), restitution=0.3, friction=0.1)
    for start, color in zip(starts, colors, strict=True):
        world.add(carom.Ball(position=start, color=color))
    return world


rehearsal = pour(["#000000"] * len(starts))
rehearsal.advance(SECONDS)
x, y = ((rehearsal.positions() - (14, 11)) / 8).T
in_heart = (x**2 + y**2 - 1) ** 3 < x**2 * y**3

replay = pour(["#e5384f" if inside else "#9db4c8" for inside in in_heart])
Path("picture.html").write_text(carom.view(replay, SECONDS).html, encoding="utf-8")
replay.advance(SECONDS)
print("the same to the last bit:", np.array_equal(replay.positions(), rehearsal.positions()))
