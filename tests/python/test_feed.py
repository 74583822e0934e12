"""Sources, sensors, thermostats, drag and rolling friction."""

import math
from pathlib import Path

import carom
import pytest


def test_a_tap_and_a_drain_are_those_of_a_scene(tmp_path: Path) -> None:
    scene = tmp_path / "tap.toml"
    scene.write_text("""
        world = {gravity = [0, -10], restitution = 0.5, drag = 0.1, rolling_friction = 0.1}
        thermostat = {kind = "white_noise", heating = 0.5}
        source = [{region = [[0, 20], [10, 22]], rate = 10, count = 30, radius = [0.3, 0.5]}]
        sensor = [{name = "drain", region = [[-inf, -inf], [inf, 0]], remove = true}]""")
    noise = carom.Thermostat(kind="white_noise", heating=0.5)
    world = carom.World(gravity=(0, -10), restitution=0.5, drag=0.1, rolling_friction=0.1, thermostat=noise)
    tap = world.add(carom.Source(region=[(0, 20), (10, 22)], rate=10, count=30, radius=(0.3, 0.5)))
    drain = world.add(carom.Sensor(name="drain", region=[(-math.inf, -math.inf), (math.inf, 0)], remove=True))
    loaded = carom.load(scene).world
    for one in world, loaded:
        one.advance(4)
    summary = carom.summarize(world)
    assert summary == carom.summarize(loaded)

    events = world.sensor_events()
    assert 0 < len(events) < 30
    assert summary.sensors == {"drain": {"entered": len(events), "left": 0}}
    assert summary.area_fraction is None
    assert sorted([*events["body"], *world.ids()]) == list(range(30))
    assert events["removed"].all() and (events["sensor"] == drain).all()
    assert events["position"][:, 1] == pytest.approx(0, abs=1e-12)
    world.remove(tap)
    with pytest.raises(carom.InputError, match="source 0 has been removed"):
        world.remove(tap)


def test_a_thermostat_holds_the_stress_of_a_gas() -> None:
    world = carom.World(size=(40, 40), periodic=(True, True))
    world.add(carom.Fill(count=400))
    with pytest.raises(carom.InputError, match="heating cannot go with"):
        world.set_thermostat(carom.Thermostat(kind="rescale", heating=1))
    world.set_thermostat(carom.Thermostat(kind="rescale", temperature=2))
    world.advance(10)
    pressure = carom.measure_pressure(world, 50)
    (xx, xy), (yx, yy) = pressure.stress
    assert (xx + yy) / 2 == pytest.approx(pressure.mean) and xy == yx
    # Z is 1.56 at this area fraction.
    assert pressure.mean == pytest.approx(1.56 * 400 / 1600 * 2, rel=0.02)


def test_a_recorder_takes_force_chains(tmp_path: Path) -> None:
    world = carom.load("pile", set={"fill.0.count": 50}).world
    world.advance(10)
    for force_chains in False, True:
        with carom.Recorder(tmp_path / "pile.html", force_chains=force_chains) as recorder:
            recorder.frame(world)
        assert ('"carom/chains":[' in (tmp_path / "pile.html").read_text()) == force_chains
    with pytest.raises(carom.InputError, match="cannot hold force chains"):
        carom.Recorder(tmp_path / "pile.xyz", force_chains=True)
