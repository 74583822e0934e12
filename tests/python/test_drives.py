"""The keys of drives, from Python."""

import math
from typing import Any

import carom
import pytest


@pytest.mark.parametrize(
    "oscillation",
    [carom.Oscillation(amplitude=(1, 0), frequency=0.25), {"amplitude": [1, 0], "frequency": 0.25}],
)
def test_a_wall_swings_into_a_ball(oscillation: Any) -> None:
    world = carom.World()
    world.add(carom.Wall(points=[(0, -1), (0, 1)], oscillation=oscillation))
    ball = world.add(carom.Ball(position=(1, 0)))
    world.advance(1)
    speed = math.pi * math.cos(math.pi / 6)
    assert world.body(ball).velocity[0] == pytest.approx(speed)
    assert carom.summarize(world).work == pytest.approx(speed**2 / 2)


def test_a_flipper_turns_when_it_is_told_to() -> None:
    world = carom.World()
    flipper = world.add(carom.Wall(points=[(0, 0), (10, 0)]))
    ball = world.add(carom.Ball(position=(0, 5)))
    world.advance(3)
    world.set_motion(flipper, spin=1)
    world.advance(1.7)
    assert world.body(ball).velocity[0] == pytest.approx(-9.9)


def test_a_cast_passes_through_a_gap_only_while_that_faces_it() -> None:
    world = carom.World()
    world.add(carom.Ring(position=(0, 0), radius=5, arc=(0.3, 5.98), spin=1))
    assert world.cast((0, 0), (1, 0), radius=0.5) is None
    through = world.cast((9, 0), (-1, 0))
    assert through is not None and through.distance == pytest.approx(14)
    world.advance(1)
    stopped = world.cast((0, 0), (1, 0), radius=0.5)
    assert stopped is not None and stopped.distance == pytest.approx(4.5)


def test_sides_are_tables() -> None:
    world = carom.World(size=(3, 3), side={"right": {"restitution": 0.5}})
    world.add(carom.Ball(position=(1.5, 1.5), velocity=(1, 0)))
    world.advance(2)
    assert world.velocities()[0, 0] == -0.5
    with pytest.raises(carom.InputError, match="side.top.temperature must be positive"):
        carom.World(size=(3, 3), side={"top": {"temperature": -1}})
    with pytest.raises(carom.InputError, match='did you mean "bottom"'):
        carom.World(size=(3, 3), side={"botom": {}})


def test_growth_stops_at_a_pressure() -> None:
    world = carom.World(size=(12, 12), periodic=(True, True), growth_rate=0.05, restitution=0.95, until_pressure=100)
    world.add(carom.Fill(count=40, temperature=1))
    world.advance(1000)
    assert 5 < world.time() < 25
    assert world.radii() == pytest.approx(0.5 * (1 + 0.05 * world.time()))


def test_a_fill_starts_with_the_shear_flow() -> None:
    world = carom.World(size=(20, 20), periodic=(True, True), shear_rate=0.5)
    world.add(carom.Fill(count=50))
    assert world.velocities()[:, 0] == pytest.approx(0.5 * (world.positions()[:, 1] - 10))
    assert carom.summarize(world).temperature == 0
