"""A fruit-merging game that plays itself: two alike that touch become one of the next size, from radius 1 to 12."""

import carom
import numpy as np

COLORS = ["#d7263d", "#f25c54", "#9b5de5", "#f7b32b", "#f4845f", "#c1121f"]
COLORS += ["#e9d985", "#ffb3c6", "#f9dc5c", "#a7c957", "#55a630", "#1b7f3b"]
WIDTH, HEIGHT = 84, 140

rng = np.random.default_rng(1)
world = carom.World(size=(WIDTH, HEIGHT), gravity=(0, -150), restitution=0.15, friction=0.3)
world.record_collisions()


def add_fruit(position: np.ndarray, radius: int, velocity: np.ndarray) -> None:
    fruit = carom.Ball(position=position, velocity=velocity, radius=radius, density=1, color=COLORS[radius - 1])
    world.add(fruit, overlap="push")


def merge_a_pair() -> bool:
    for hit in [*world.collisions(), *world.contacts()]:  # Those of fruit that has been merged are no longer listed.
        if hit["b"] < 0:
            continue
        a, b = world.body(hit["a"]), world.body(hit["b"])
        if a.radius == b.radius < 12:
            world.remove([hit["a"], hit["b"]])
            middle, velocity = np.mean([(a.position, a.velocity), (b.position, b.velocity)], axis=0)
            add_fruit(middle, int(a.radius) + 1, velocity)
            return True
    return False


def aim(radius: int) -> float:
    """Drops the fruit on its like if it can, and else on what is nearest to that in size."""

    def mismatch(x: float) -> float:
        hit = world.cast((x, HEIGHT - 6), (0, -1), radius)
        return 2.5 if hit is None or hit.body is None else abs(world.body(hit.body).radius - radius - 0.1)

    return min(rng.uniform(radius, WIDTH - radius, 20), key=mismatch)


merges, top_speed = 0, 0.0
with carom.Recorder("fruit.html") as recorder:
    while world.radii().max(initial=0) < 12 and world.time() < 1000:
        radius = rng.integers(1, 9)
        add_fruit(np.array([aim(radius), HEIGHT - 6]), radius, np.zeros(2))
        for _ in range(20):
            world.advance(0.05)
            while merge_a_pair():
                merges += 1
            recorder.frame(world)
            top_speed = max(top_speed, np.hypot(*world.velocities().T).max())
print(f"{merges} merges in {world.time():.0f} s, up to radius {world.radii().max():.0f}")
