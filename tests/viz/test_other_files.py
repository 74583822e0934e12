"""`carom render` and `carom view` on HOOMD's files, and with other people's ffmpeg."""

import os
import shutil
from pathlib import Path
from typing import Any

import gsd.hoomd
import pytest
from command import FURNISHED, Carom
from pictures import DARK_FLOOR, Picture
from PIL import Image
from pytest import approx


def hoomd_file(carom: Carom, sides: list[float], **particles: Any) -> Path:
    path = carom.folder / "other.gsd"
    with gsd.hoomd.open(str(path), "wb") as file:
        for step, side in enumerate(sides):
            frame = gsd.hoomd.Snapshot()
            frame.configuration.step = step
            frame.configuration.box = [side, side, 0, 0, 0, 0]
            for name, value in {"N": 1, "position": [[0, 0, 0]], **particles}.items():
                setattr(frame.particles, name, value)
            file.append(frame)
    return path


def inner_width(carom: Carom, path: Path, frame: int, side: float) -> float:
    """Of what is drawn in the middle of the box, in the file's units."""
    inner = f"{0.1 * side},{0.1 * side},{0.9 * side},{0.9 * side}"
    carom("render", path, "-o", "out.png", "--frame", frame, "--region", inner, "--size", 400)
    picture = Picture(Image.open(carom.folder / "out.png"))
    covered = ~picture.near(DARK_FLOOR, 20)
    assert covered[200, 200]
    return float(covered[200].sum() * 0.8 * side / 400)


def test_a_lone_hard_disk_has_the_size_of_its_shape_in_a_box_that_changes(carom: Carom) -> None:
    shapes = [{"type": "Sphere", "diameter": 1}, {"type": "Sphere", "diameter": 3}]
    path = hoomd_file(carom, [10, 20, 10], types=["A", "B"], typeid=[1], type_shapes=shapes)
    assert [inner_width(carom, path, frame, side) for frame, side in enumerate([10, 20, 10])] == approx(
        [3] * 3, abs=0.15
    )
    carom("view", path)
    page = (carom.folder / "other.html").read_text()
    assert '"particles/position":[' in page and '"particles/velocity":[' not in page


@pytest.mark.parametrize("option", ["--arrows", "--color=speed"])
def test_speeds_cannot_be_drawn_from_a_file_that_has_none(carom: Carom, option: str) -> None:
    assert "no velocities" in carom("render", hoomd_file(carom, [10]), "-o", "out.png", option, status=2).stderr


def test_a_film_is_h264_or_nothing(carom: Carom) -> None:
    # As a build without libx264, which refuses it by name and otherwise falls back on MPEG-4.
    lesser = carom.folder / "ffmpeg"
    lesser.write_text(f'#!/bin/bash\nexec {shutil.which("ffmpeg")} "${{@/libx264/absent}}"\n')
    lesser.chmod(0o755)
    frames = carom.frames(FURNISHED, "run.gsd", 0.5)
    assert "libx264" in carom("render", frames, "-o", "out.mp4", status=1, env={"PATH": str(carom.folder)}).stderr
    assert not (carom.folder / "out.mp4").exists()


def test_a_film_is_made_in_tmpdir(carom: Carom) -> None:
    frames, spare = carom.frames(FURNISHED, "run.gsd", 0.5), carom.folder / "spare"
    environment = {**os.environ, "TMPDIR": str(spare)}
    assert "TMPDIR" in carom("render", frames, "-o", "out.gif", status=1, env=environment).stderr
    spare.mkdir()
    carom("render", frames, "-o", "out.gif", env=environment)
    assert list(spare.iterdir()) == []
