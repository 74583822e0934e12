"""The C++ API, through the package that wraps each of its calls."""

import copy
import math

import carom
import numpy as np
import pytest

both_solvers = pytest.mark.parametrize("solver", ["exact", "contact"])


def gas(solver: str, count: int = 3000, threads: int = 0) -> carom.World:
    side = 2 * count**0.5
    world = carom.World(size=(side, side), periodic=(True, False), solver=solver, threads=threads)
    world.add(carom.Fill(count=count, temperature=1))
    return world


def fingerprint(world: carom.World) -> int:
    return carom.summarize(world).state_hash


def stir(world: carom.World) -> None:
    rng = np.random.default_rng(1)
    for _ in range(15):
        world.advance(0.13)
        ids, positions = world.ids(), world.positions()
        rows = rng.choice(len(ids), 12, replace=False)
        world.remove(ids[rows[:10]])
        world.apply_impulse(ids[rows[10]], (3, -2))
        world.set_velocity(ids[rows[11]], (0, 4))
        assert np.array_equal(world.ids(), np.delete(ids, rows[:10]))
        assert np.array_equal(world.positions(), np.delete(positions, rows[:10], axis=0))
        assert world.body(ids[rows[11]]).velocity == (0, 4)
        for added, row in zip(world.add(carom.Balls(position=positions[rows[:5]], radius=0.3)), rows, strict=False):
            assert world.body(added).position == tuple(positions[row])
    world.advance(1)


@both_solvers
def test_edits_give_one_result_on_any_threads_and_in_a_copy(solver: str) -> None:
    worlds = [gas(solver, threads=1), gas(solver, threads=2)]
    for world in worlds:
        world.advance(0.37)
    worlds.append(copy.copy(worlds[0]))
    for world in worlds:
        stir(world)
    assert len({fingerprint(world) for world in worlds}) == 1
    summary = carom.summarize(worlds[0])
    assert (summary.balls, summary.escaped) == (3000 - 15 * 5, 0)
    assert summary.max_overlap < (1e-9 if solver == "exact" else 0.25)


@both_solvers
def test_a_refused_call_changes_nothing(solver: str) -> None:
    world = gas(solver, 100)
    world.remove(7)
    world.advance(0.37)
    twin = world.copy()
    for message, call in {
        "body 7 has been removed": lambda: world.remove([3, 7]),
        "body 100 has never been added": lambda: world.body(100),
        "body 3 is listed twice": lambda: world.remove([3, 3]),
        "fixture 0 has never": lambda: world.remove(carom.FixtureId(0)),
        "overlaps ball 0": lambda: world.add(carom.Ball(position=world.body(0).position, restitution=0)),
        "velocity must be a finite": lambda: world.set_velocities([(1, 1)] * 98 + [(math.nan, 0)]),
        "^radius needs a number": lambda: world.add(carom.Ball(position=(1, 1), radius="big")),
        "position needs the shape": lambda: world.add(carom.Balls(position=np.zeros((2, 3)))),
        "duration must be at least 0": lambda: world.advance(-1),
        "not recorded": world.collisions,
    }.items():
        with pytest.raises(carom.InputError, match=message):
            call()
    world.advance(2)
    twin.advance(2)
    assert fingerprint(world) == fingerprint(twin)


@both_solvers
def test_each_collision_is_listed_once(solver: str) -> None:
    world = gas(solver, 200)
    world.record_collisions()
    listed = 0
    for step in range(150):
        world.advance(0.0173)
        listed += len(world.collisions())
        if step % 40 == 0:
            world.apply_impulse(step, (1, 0))
    assert listed == carom.summarize(world).collisions > 100


@both_solvers
def test_a_wall_turns_a_ball_back_until_it_is_removed(solver: str) -> None:
    world = carom.World(size=(20, 10), solver=solver)
    first, second = (world.add(carom.Wall(points=[(x, 0), (x, 10)])) for x in (5, 10))
    ball = world.add(carom.Ball(position=(2, 5), velocity=(1, 0), mass=3))
    world.advance(1)
    world.remove(first)
    world.record_collisions()
    world.advance(17)
    hit, last = world.collisions()
    assert (hit["a"], hit["b"], hit["fixture"], hit["side"], last["side"]) == (ball, -1, second, "", "left")
    numbers = [hit["time"], *hit["point"], *hit["normal"], *hit["impulse"]]
    assert numbers == pytest.approx([7.5, 10, 5, 1, 0, -6, 0], abs=1e-4)
    with pytest.raises(carom.InputError, match="fixture 0 has been removed"):
        world.remove(first)


@both_solvers
def test_blocks_are_steered_and_keep_to_their_rails(solver: str) -> None:
    world = carom.World(solver=solver)
    paddle = world.add(carom.Block(position=(0, 0), size=(1, 4), mass=math.inf))
    cart = world.add(carom.Block(position=(0, 9), size=(1, 1), mass=2, axis="x"))
    ball = world.add(carom.Ball(position=(3, 0)))
    world.advance(1)
    world.set_velocity(paddle, (1, 0))
    world.apply_impulse(cart, (4, 4))
    world.advance(3)
    assert world.velocities() == pytest.approx(np.array([(1, 0), (2, 0), (2, 0)]), abs=1e-4)
    assert world.body(ball).position == pytest.approx((5, 0), abs=1e-3)
    with pytest.raises(carom.InputError, match="driven"):
        world.apply_impulse(paddle, (1, 0))
    with pytest.raises(carom.InputError, match="axis"):
        world.set_velocity(cart, (0, 1))


@both_solvers
def test_queries_agree_with_looking_at_every_ball(solver: str) -> None:
    world = gas(solver, 2500)
    world.advance(1)
    x, y = world.positions().T
    for centre in (50, 0, 399):
        dx = np.maximum(abs((x - centre + 50) % 100 - 50) - 4, 0)
        expected = np.flatnonzero(np.hypot(dx, np.maximum(y - 30, 0)) <= 0.5)
        assert np.array_equal(world.bodies_in([(centre - 4, -math.inf), (centre + 4, 30)]), expected)
    assert world.body_at((x[5] + 0.3, y[5])) == 5
    assert world.body_at((1, -5)) is None


def test_a_frame_covers_only_its_outline() -> None:
    world = carom.World()
    world.add(carom.Block(position=(0, 0), size=(4, 4), hollow=True))
    world.add(carom.Ball(position=(0, 0), name="pea", color="#00ff80"))
    assert [world.body_at((x, 0)) for x in (0, 1, 2)] == [1, None, 0]
    assert (world.body(1).name, world.body(1).color, world.body(0).size) == ("pea", "#00ff80", (4, 4))


@both_solvers
def test_bodies_keep_their_sizes_when_most_are_removed(solver: str) -> None:
    world = carom.World(solver=solver)
    radii = np.linspace(0.1, 0.5, 600)
    ids = world.add(carom.Balls(position=[(2 * n, 0) for n in range(600)], radius=radii, mass=radii, velocity=(0, 1)))
    world.advance(0.5)
    world.remove(ids[:590])
    world.advance(0.5)
    assert np.array_equal(world.radii(), radii[590:]) and np.array_equal(world.masses(), radii[590:])
    world.remove(world.ids())
    world.advance(1)
    assert world.positions().shape == (0, 2)
