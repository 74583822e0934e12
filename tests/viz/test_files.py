"""Frame files, read back with other people's readers."""

import csv
import resource
import subprocess
import time
from pathlib import Path
from typing import Any

import ase.io
import gsd.hoomd
import gsd.pygsd
import numpy as np
import pytest
from command import FURNISHED, MARKUP_NAME, Carom, gas, pair
from numpy.testing import assert_allclose, assert_array_equal

STARTS = np.array([[5, 5], [30, 15], [20, 16], [6, 15]])
VELOCITIES = np.array([[3, 0], [0, -1], [0.5, 0], [0, 0]])
TIMES = [0, 0.5, 1, 1.5, 2]


def read_gsd(path: Path) -> list[Any]:
    with gsd.hoomd.open(str(path), "rb") as trajectory:
        return list(trajectory)


def read_csv(path: Path) -> list[dict[str, str]]:
    with path.open(newline="") as file:
        return list(csv.DictReader(file))


def test_gsd_holds_bodies_and_scenery(carom: Carom) -> None:
    frames = read_gsd(carom.frames(FURNISHED, "run.gsd", 0.5))
    assert [frame.log["time"][0] for frame in frames] == TIMES
    for step, frame in enumerate(frames):
        frame.validate()
        assert (frame.configuration.step, frame.configuration.dimensions, frame.particles.N) == (step, 2, 4)
        assert_array_equal(frame.configuration.box, [40, 20, 0, 0, 0, 0])
        assert_array_equal(frame.particles.position[:, :2], STARTS + VELOCITIES * TIMES[step] - [20, 10])
        assert_array_equal(frame.particles.velocity[:, :2], VELOCITIES)
        assert_array_equal(frame.particles.diameter, [3, 2, 2, 0])
        assert_array_equal(frame.particles.mass, [2, 1, np.inf, 1])
        assert [frame.particles.types[i] for i in frame.particles.typeid] == [MARKUP_NAME, "=1+1", "block", "block"]
        assert_array_equal(frame.log["particles/color"], [0xFF0000, 0x00FF00, 0x0000FF, 0xFFFF00])
        assert_array_equal(frame.log["walls"], [[16, 2, 24, 2, 1], [24, 2, 24, 6, 1]])
        assert_array_equal(frame.log["pegs"], [[18, 10, 1]] * 2)
        assert_array_equal(frame.log["rings"], [[33, 5, 3]] * 2)
        assert_array_equal(frame.log["blocks"], [[2, 4, 2, 0], [3, 6, 4, 1]])
        assert_array_equal([*frame.log["kinetic_energy"], *frame.log["momentum"]], [9.5, 6, -1])


def test_no_logged_table_has_one_row(carom: Carom) -> None:
    """gsd.hoomd.read_log would take it for one number."""
    scene = gas(1).replace("area_fraction = 0.3", "region = [[0, 0], [3, 3]]")
    scene += "[[wall]]\npoints = [[5, 0], [5, 3]]\n[[block]]\nposition = [9, 9]\nsize = [1, 2]"
    log = read_gsd(carom.frames(scene, "run.gsd", 1))[0].log
    assert [name for name, table in log.items() if table.ndim == 2 and len(table) == 1] == []
    assert_array_equal(log["walls"], [[5, 0, 5, 3, 0]] * 2)


@pytest.mark.parametrize("world", ["periodic = [true, true]", "periodic = [true, false]"])
@pytest.mark.parametrize("solver", ["exact", "contact"])
def test_images_give_the_displacements_of_the_run(carom: Carom, world: str, solver: str) -> None:
    scene = gas(50, 20, world, "velocity = [3, -2]")
    options = ["--set", f"run.solver={solver}", "--msd", "msd.csv", "--sample-every", 5]
    frames = read_gsd(carom.frames(scene, "run.gsd", 5, *options))
    places = np.array(
        [frame.particles.position + frame.particles.image * frame.configuration.box[:3] for frame in frames]
    )
    squares = ((places - places[0]) ** 2).sum(axis=2).mean(axis=1)
    assert_allclose(squares, [float(row["msd"]) for row in read_csv(carom.folder / "msd.csv")], rtol=1e-5)
    assert np.abs(frames[-1].particles.image).max() > 3


@pytest.mark.parametrize("solver", ["exact", "contact"])
def test_images_go_on_after_a_checkpoint(carom: Carom, solver: str) -> None:
    scene = gas(50, 20, "periodic = [true, true]", "velocity = [3, -2]")
    whole = read_gsd(carom.frames(scene, "whole.gsd", 5, "--set", f"run.solver={solver}"))
    carom.frames(scene, "run.gsd", 5, "--set", f"run.solver={solver}", "--until", 8.3, "--checkpoint", "c.ckpt")
    carom("resume", "c.ckpt", "--frames", "run.gsd")
    assert_array_equal(
        [f.particles.image for f in read_gsd(carom.folder / "run.gsd")], [f.particles.image for f in whole]
    )


def test_xyz_holds_bodies(carom: Carom) -> None:
    frames = ase.io.read(carom.frames(FURNISHED, "run.xyz", 0.5, "--set", "world.periodic=[true,false]"), ":")
    assert [atoms.info["Time"] for atoms in frames] == TIMES
    for atoms in frames:
        assert_array_equal(atoms.cell.lengths()[:2], [40, 20])
        assert_array_equal(atoms.pbc, [True, False, False])
        assert_array_equal(atoms.positions[:, :2], STARTS + VELOCITIES * atoms.info["Time"])
        assert_array_equal(atoms.get_velocities()[:, :2], VELOCITIES)
        assert_array_equal(atoms.arrays["velo"][:, :2], VELOCITIES)
        assert_array_equal(atoms.arrays["radius"], [1.5, 1, 1, 0])
        assert_array_equal(atoms.arrays["color"][3], [1, 1, 0])


def test_names_stay_text(carom: Carom) -> None:
    scene = FURNISHED.replace("hollow = true", 'hollow = true\nname = "a, \\"b\\"\\nc"')
    rows = read_csv(carom.frames(scene, "run.csv", 2, "--frames", "run.xyz"))
    assert [row["name"] for row in rows[:4]] == [MARKUP_NAME, "'=1+1", "", 'a, "b"\nc']
    assert ase.io.read(carom.folder / "run.xyz").arrays["name"][3] == 'a,_"b"_c'


@pytest.mark.parametrize(
    "scene", [FURNISHED, gas(300, 2, "gravity = [0, -1]", "radius = [0.3, 0.5]")], ids=["few", "gas"]
)
def test_a_frame_is_the_state_of_a_run_that_stops_there(carom: Carom, scene: str) -> None:
    rows = read_csv(carom.frames(scene, "run.csv", 0.25, "--frames", "run.gsd", "--frames", "run.xyz"))
    summary = carom.summary(scene, "--until", 0.75, "--final", "final.csv")
    final = read_csv(carom.folder / "final.csv")
    assert list(rows[0]) == ["time", "name", *final[0]]
    assert [{key: row[key] for key in final[0]} for row in rows if row["time"] == "0.75"] == final

    positions = np.array([[float(row["x"]), float(row["y"])] for row in final])
    assert_array_equal(ase.io.read(carom.folder / "run.xyz", 3).positions[:, :2], positions)
    frame = read_gsd(carom.folder / "run.gsd")[3]
    assert_array_equal(frame.particles.position[:, :2], (positions - frame.log["origin"]).astype(np.float32))
    for total in ["collisions", "kinetic_energy", "potential_energy", "momentum"]:
        assert_allclose(frame.log[total], summary[total], rtol=1e-12, atol=1e-12)


def test_frames_change_nothing_and_threads_change_no_frame(carom: Carom) -> None:
    scene = gas(5000, 2, "periodic = [true, true]")
    outputs = [word for extension in ["gsd", "xyz", "csv", "html"] for word in ["--frames", f"run.{extension}"]]
    watched = carom.summary(scene, *outputs, "--frame-every", 0.37, "--series", "series.csv", "--threads", 3)
    assert watched["state_hash"] == carom.summary(scene)["state_hash"]
    assert carom.frames(scene, "one.gsd", 0.37, "--threads", 1).read_bytes() == (carom.folder / "run.gsd").read_bytes()


@pytest.mark.parametrize(("count", "frame_count"), [(10, 501), (20_000, 101)])
def test_default_interval_suits_the_count_and_reaches_the_end(carom: Carom, count: int, frame_count: int) -> None:
    carom.summary(gas(count, 0.7), "--frames", "run.gsd")
    with gsd.hoomd.open(str(carom.folder / "run.gsd"), "rb") as trajectory:
        assert (len(trajectory), trajectory[-1].log["time"][0]) == (frame_count, 0.7)


def test_a_run_of_no_length_and_no_bodies_has_one_frame(carom: Carom) -> None:
    carom.summary("[run]\nuntil = 0", "--frames", "run.gsd")
    assert [frame.particles.N for frame in read_gsd(carom.folder / "run.gsd")] == [0]


@pytest.mark.parametrize(("unit", "offset"), [(1, 0), (1e-9, 0), (1, 1e9)])
def test_open_space_has_a_box_round_the_bodies(carom: Carom, unit: float, offset: float) -> None:
    frame = read_gsd(carom.frames(pair(unit, offset), "run.gsd", 1))[-1]
    positions = frame.particles.position[:, :2]
    assert (np.abs(positions) < frame.configuration.box[:2] / 2).all()
    assert_allclose((positions + frame.log["origin"] - offset) / unit, [[0, 0], [6, 0]], atol=1e-6)


def check_whole(path: Path, every: float) -> int:
    """Each frame must have its own time and positions: a torn one would fall back on those of the first."""
    with path.open("rb") as file:
        assert gsd.pygsd.GSDFile(file).nframes > 0
    frames = read_gsd(path)
    assert [frame.log["time"][0] for frame in frames] == [step * every for step in range(len(frames))]
    assert len({frame.particles.position.tobytes() for frame in frames}) == len(frames)
    return len(frames)


@pytest.mark.parametrize("size", [20_000, 300_000, 1_000_000])
def test_a_killed_run_leaves_whole_frames(carom: Carom, size: int) -> None:
    path = carom.folder / "run.gsd"
    command = [str(carom.program), "run", carom.scene(gas(100, 1e6)), "--frames", str(path), "--frame-every", "0.125"]
    with subprocess.Popen(command, cwd=carom.folder) as run:
        while run.poll() is None and not (path.exists() and path.stat().st_size > size):
            time.sleep(0.001)
        run.kill()
    assert check_whole(path, 0.125) >= size // 5000


# At the second size it is the growing index that does not fit.
@pytest.mark.parametrize("size", [50_000, 95_000, 400_000])
def test_a_full_disk_leaves_whole_frames(carom: Carom, size: int) -> None:
    def limit_files() -> None:
        resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))

    scene = carom.scene(gas(100, 1e6))
    result = carom("run", scene, "--frames", "run.gsd", "--frame-every", 0.125, status=1, preexec_fn=limit_files)
    count = check_whole(carom.folder / "run.gsd", 0.125)
    assert f"run.gsd: cannot be written: File too large; frames 0 to {count - 1} are whole" in result.stderr


@pytest.mark.parametrize("extension", ["gsd", "xyz", "csv", "html"])
def test_every_format_reports_a_full_disk(carom: Carom, extension: str) -> None:
    (carom.folder / f"run.{extension}").symlink_to("/dev/full")
    result = carom("run", carom.scene(FURNISHED), "--frames", f"run.{extension}", status=1)
    assert f"run.{extension}: cannot be written: No space left on device" in result.stderr


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        ("--frames run.txt", 2, "must end in .gsd, .xyz, .csv or .html"),
        ("--frame-every 0", 2, "--frame-every must be positive"),
        ("--frame-every 1e-12", 2, "limit"),
        ("--frames ./old.gsd", 2, "two outputs"),
        ("--frames nowhere/run.xyz", 1, "No such file"),
    ],
)
def test_bad_options_leave_old_files_alone(carom: Carom, arguments: str, status: int, message: str) -> None:
    (carom.folder / "old.gsd").write_text("old")
    result = carom("run", carom.scene(FURNISHED), "--frames", "old.gsd", *arguments.split(), status=status)
    assert message in result.stderr
    assert (carom.folder / "old.gsd").read_text() == "old"
