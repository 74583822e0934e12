"""Saving, recording, measuring and editing from Python, and that the files are those of the command."""

import json
import math
import os
import pickle
import subprocess
from pathlib import Path

import carom
import numpy as np
import pytest

both_solvers = pytest.mark.parametrize("solver", ["exact", "contact"])
SCENES = {
    "two-balls": {},
    "gas": {"fill.0.count": 300},
    "pile": {"fill.0.count": 150},
    "frame-and-block": {},
}


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.chdir(tmp_path)


def command(*words: object) -> str:
    return subprocess.check_output([os.environ["CAROM"], *map(str, words)], text=True)


def run(scene: str, *words: object) -> str:
    return command("run", scene, *(f"--set={key}={value}" for key, value in SCENES[scene].items()), *words)


def record(scene: str, path: str, **style: object) -> None:
    world = carom.load(scene, set=SCENES[scene]).world
    with carom.Recorder(path, **style) as recorder:
        for frame in range(25):
            world.advance_to(frame * 0.125)
            recorder.frame(world)


@pytest.mark.parametrize("scene", SCENES)
def test_recorded_frames_and_pages_are_the_commands_byte_for_byte(scene: str) -> None:
    endings = ["gsd", "xyz", "csv", "html"]
    run(scene, "--until", 3, "--frame-every", 0.125, *(f"--frames=theirs.{ending}" for ending in endings))
    for ending in endings:
        record(scene, f"ours.{ending}")
        assert Path(f"ours.{ending}").read_bytes() == Path(f"theirs.{ending}").read_bytes(), ending


@pytest.mark.parametrize("ending", ["gif", "mp4"])
def test_a_recorded_film_is_the_commands_byte_for_byte(ending: str) -> None:
    run("two-balls", "--until", 3, "--frame-every", 0.125, "--frames", "run.gsd")
    command("render", "run.gsd", "-o", f"theirs.{ending}", "--size", 200, "--names", "--clock", "--speed", 6)
    record("two-balls", f"ours.{ending}", width=200, names=True, clock=True, speed=6)
    assert Path(f"ours.{ending}").read_bytes() == Path(f"theirs.{ending}").read_bytes()


@pytest.mark.parametrize("scene", ["gas", "pile"])
def test_measured_tables_and_means_are_the_commands(scene: str) -> None:
    names = ["series", "rdf", "speeds", "msd", "psi6", "fields", "events", "contacts", "final"]
    keys = ["--set=run.measure_from=1", "--set=run.side_forces=true", "--bins=30", "--grid=2x3", "--sample-every=0.1"]
    theirs = json.loads(run(scene, "--until", 3, "--json", *keys, *(f"--{name}={name}.csv" for name in names)))
    world = carom.load(scene, set=SCENES[scene]).world
    ours = carom.measure(world, 3, names, measure_from=1, side_forces=True, bins=30, grid=(2, 3), sample_every=0.1)
    for name, table in ours.tables.items():
        assert table.csv == Path(f"{name}.csv").read_text(), name
    assert np.array_equal(np.array([*ours.tables["rdf"].values()]).T, np.loadtxt("rdf.csv", delimiter=",", skiprows=1))
    means = [ours.pressure.mean, ours.pressure.error, ours.pressure.stress, ours.collision_rate, ours.forces]
    keys = ["pressure", "pressure_error", "stress", "collision_rate", "forces"]
    assert json.loads(json.dumps(means)) == [theirs[key] for key in keys]


@pytest.mark.parametrize("scene", ["gas", "pile"])
def test_the_command_and_the_library_go_on_from_each_others_checkpoints(scene: str) -> None:
    run(scene, "--until", 1.3, "--checkpoint", "theirs.ckpt")
    world = carom.load("theirs.ckpt").world
    world.remove(5)
    world.set_radius(6, 0.8)
    world.advance_to(2.1)
    world.save("ours")
    resumed = json.loads(command("resume", "ours", "--until", 3, "--json"))
    before = carom.summarize(world)
    pressure = carom.measure_pressure(world, 3 - world.time())
    assert resumed["state_hash"] == f"{carom.summarize(world).state_hash:016x}"
    assert (resumed["pressure"], resumed["initial_energy"]) == (
        pressure.mean,
        before.kinetic_energy + before.potential_energy,
    )
    refusal = subprocess.run([os.environ["CAROM"], "run", "./ours"], capture_output=True, text=True, check=False)
    assert refusal.returncode == 2 and "carom resume" in refusal.stderr


@both_solvers
def test_worlds_pickle_and_load_from_bytes(solver: str) -> None:
    world = carom.World(size=(20, 20), periodic=(True, False), solver=solver, threads=1, restitution=0.9)
    world.add(carom.Fill(count=100, temperature=1, velocity=(30, 0)))
    world.record_collisions()
    world.advance(1)
    copies = [pickle.loads(pickle.dumps(world)), carom.load(world.to_bytes(), threads=1).world]
    assert all(copy.settings() == world.settings() for copy in [*copies, carom.World(**world.settings())])
    for each in [world, *copies]:
        each.advance(1)
    assert np.array_equal(copies[0].collisions(), world.collisions())
    assert np.array_equal(copies[1].positions(unwrapped=True), world.positions(unwrapped=True))
    assert world.positions(unwrapped=True)[:, 0].mean() == pytest.approx(70, abs=1)


def test_a_fixtures_id_is_never_taken_for_a_ball() -> None:
    ways = [
        lambda world, hits: world.remove(hits[0]["fixture"]),
        lambda world, hits: world.remove(next(iter(hits))["fixture"]),
        lambda world, hits: world.remove(hits["fixture"][0]),
        lambda world, hits: world.remove(next(iter(hits[hits["fixture"] >= 0]["fixture"]))),
        lambda world, hits: world.remove_fixture(hits["fixture"].tolist()[0]),
        lambda world, hits: world.remove(world.cast((0, 0), (1, 0)).fixture),
    ]
    for way in ways:
        world = carom.World()
        world.add(carom.Peg(position=(3, 0)))
        world.add(carom.Ball(position=(0, 0), velocity=(1, 0)))
        world.record_collisions()
        world.advance(4)
        hits = world.collisions()
        with pytest.raises(carom.InputError, match="not a FixtureId"):
            world.remove(hits["fixture"])
        way(world, hits)
        assert world.body_count() == 1 and len(world.collisions()) == 0 and world.cast((0, 0), (1, 0)) is None


@both_solvers
def test_collisions_leave_out_what_has_been_removed(solver: str) -> None:
    world = carom.World(size=(20, 20), solver=solver)
    world.add(carom.Fill(count=100, temperature=1))
    world.record_collisions()
    world.advance(2)
    hits = world.collisions()
    world.remove(range(50))
    assert np.array_equal(world.collisions(), hits[hits["a"] >= 50]) and 0 < len(world.collisions()) < len(hits)


def test_lists_and_empty_lists_are_added() -> None:
    fills = [carom.Fill(area_fraction=0.39, radius=radius, layout="random", seed=2) for radius in (0.5, 0.7)]
    Path("mix.toml").write_text(
        "[world]\nsize = [20, 20]\n"
        + "".join(f"[[fill]]\narea_fraction = 0.39\nradius = {r}\nlayout = 'random'\nseed = 2\n" for r in (0.5, 0.7))
    )
    world = carom.World(size=(20, 20))
    assert not world.add(carom.Balls(position=[])) and not world.add(carom.Balls(position=np.zeros((0, 2))))
    assert not world.add([]) and world.add(fills) == [range(199), range(199, 300)]
    assert np.array_equal(world.positions(), carom.load("mix.toml").world.positions())
    balls = [carom.Ball(position=(x, 0)) for x in (0, 0.5, 1)]
    assert [len(carom.World().add(balls, overlap=word)) for word in ("skip", "push")] == [2, 3]


def test_each_change_shows_and_each_bad_one_is_named() -> None:
    world = carom.World(size=(20, 20))
    ball, block = world.add(carom.Ball(position=(5, 5))), world.add(carom.Block(position=(15, 5), size=(2, 2)))
    assert world.set_position(ball, np.array([6, 7])) and not world.set_position(ball, (15, 5), overlap="skip")
    world.set_radius(ball, 2)
    world.set_spin(ball, -3)
    world.set_mass(ball, 4)
    world.set_color(ball, "#010203")
    world.set_gravity((0, -1))
    assert world.body(ball) == carom.BodyInfo((6, 7), (0, 0), -3, 2, None, 4, "", "#010203")
    assert world.cast((6, 1), (0, 5), 1) == carom.CastHit(ball, None, None, 3, (6, 5), (0, -1))
    assert world.cast((6, 1), (-1, 0)).side == "left" and world.cast((6, 1), (-1, 0), max_distance=5) is None
    before = world.to_bytes()
    for message, call in {
        "overlaps block 1": lambda: world.set_position(ball, (15, 5)),
        "outside the box": lambda: world.set_position(ball, (25, 5), overlap="push"),
        "no room": lambda: world.set_radius(ball, 11),
        "block 1 has no radius": lambda: world.set_radius(block, 1),
        "mass must be positive": lambda: world.set_mass(ball, 0),
        "spin must be a finite": lambda: world.set_spin(ball, math.nan),
        "gravity must be a finite": lambda: world.set_gravity((0, math.inf)),
        "color": lambda: world.set_color(ball, "red"),
        "overlap must be": lambda: world.add(carom.Ball(position=(1, 1)), overlap="shove"),
        "is for balls and blocks": lambda: world.add(carom.Peg(position=(1, 1)), overlap="push"),
        "direction must not be zero": lambda: world.cast((1, 1), (0, 0)),
        "no table named": lambda: carom.measure(world, 1, "rdff"),
        "bins cannot be": lambda: carom.measure(world, 1, "speeds", bins="many"),
        "must end in": lambda: carom.Recorder("clip.avi"),
        "only a film": lambda: carom.Recorder("clip.html", names=True),
        "fps must be": lambda: carom.Recorder("clip.gif", fps=100),
    }.items():
        with pytest.raises(carom.InputError, match=message):
            call()
    assert world.to_bytes() == before and os.listdir() == []


def test_a_recording_survives_an_error_and_a_missing_ffmpeg(monkeypatch: pytest.MonkeyPatch, tmp_path: Path) -> None:
    world = carom.load("two-balls").world
    with pytest.raises(KeyError), carom.Recorder("clip.html") as recorder:
        recorder.frame(world)
        raise KeyError
    assert Path("clip.html").stat().st_size > 10_000
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    with monkeypatch.context() as patch:
        patch.setenv("PATH", "")
        with pytest.raises(carom.OutputError, match="needs ffmpeg.*frames are kept"), carom.Recorder("a.mp4") as film:
            film.frame(world)
    command("render", *tmp_path.glob("carom-*.gsd"), "-o", "kept.png")
    with pytest.raises(OSError, match="no/folder"):
        world.save("no/folder/world.ckpt")


def test_a_flipper_is_swung_stopped_saved_and_seen_by_a_cast() -> None:
    world = carom.World(size=(20, 20), side={"left": {"restitution": 0.5}})
    flipper = world.add(carom.Wall(points=[(5, 5), (11, 5)]))
    ball = world.add(carom.Ball(position=(9, 5.5 + 1e-6)))
    world.set_motion(flipper, spin=2)
    world.advance(0.25)
    assert world.body(ball).velocity == pytest.approx((0, 2 * 2 * 4), abs=1e-4)
    assert carom.summarize(world).work == pytest.approx(carom.summarize(world).kinetic_energy)
    world.set_motion(flipper)
    world = pickle.loads(pickle.dumps(world))
    world.advance(0.25)
    hit = world.cast((8, 0), (0, 1))
    assert hit is not None and hit.fixture == flipper and hit.distance == pytest.approx(5 + 3 * math.tan(0.5))
    with pytest.raises(carom.InputError, match="frequency"):
        world.set_motion(flipper, oscillation=carom.Oscillation(amplitude=(1, 0), frequency=-1))
    assert carom.World(**world.settings()).settings() == world.settings()


def test_a_resized_ball_grows_on_in_proportion_and_a_grab_is_refused() -> None:
    world = carom.World(size=(20, 20), growth_rate=0.1)
    world.add(carom.Balls(position=[(5, 5), (9, 5)]))
    world.advance(1)
    world.set_radius(0, 1.1)
    with pytest.raises(carom.InputError, match="growth_rate"):
        world.grab(0, (1, 1), 10)
    loaded = pickle.loads(pickle.dumps(world))
    for one in (world, loaded):
        one.record_collisions()
        one.advance(16)
        assert one.collisions()["time"][0] == pytest.approx((4 / 1.5 - 1) / 0.1)
    assert carom.summarize(world).state_hash == carom.summarize(loaded).state_hash


@pytest.mark.filterwarnings("error")
def test_a_scene_with_max_force_is_not_told_that_it_uses_the_exact_solver(tmp_path: Path) -> None:
    block = "[[block]]\nposition = [3, 5]\nsize = [1, 1]\nmass = inf\nmax_force = 2\n"
    (tmp_path / "ram.toml").write_text("[run]\noverlap = 0.01\n" + block)
    assert carom.load(tmp_path / "ram.toml").world.body_count() == 1
