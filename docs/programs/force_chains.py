"""Settles a pile once and saves it. Then a pool of processes presses copies of it, and their force chains are drawn."""

import math
from concurrent.futures import ProcessPoolExecutor

import carom
import matplotlib.pyplot as plt
import numpy as np
from matplotlib.collections import EllipseCollection, LineCollection

COUNT, WIDTH, LOADS = 400, 20, (500, 4000, 16000)


def press(load: float) -> tuple[carom.World, dict[str, tuple[float, float]]]:
    world = carom.load("pile.ckpt", threads=1).world
    height = world.positions()[:, 1].max() + 1.1
    lid = carom.Block(position=(WIDTH / 2, height), size=(WIDTH, 1), velocity=(0, -1), mass=math.inf, max_force=load)
    world.add(lid)
    world.advance(6)
    return world, carom.measure(world, 1, side_forces=True).forces  # A world can be pickled.


def draw(axes: plt.Axes, world: carom.World) -> None:
    centres, widths, contacts = world.positions(), 2 * world.radii()[:COUNT], world.contacts()
    balls = EllipseCollection(widths, widths, 0, units="xy", offsets=centres[:COUNT], offset_transform=axes.transData)
    balls.set_color("#dfe5ee")
    pairs = contacts[(contacts["b"] >= 0) & (contacts["b"] < COUNT)]
    lines = np.stack([centres[pairs["a"]], centres[pairs["b"]]], axis=1)
    forces = np.hypot(*pairs["force"].T)
    axes.add_collection(balls)
    axes.add_collection(LineCollection(lines, linewidths=0.9 * forces / forces.mean(), colors="#b5172f"))
    axes.set(xlim=(0, WIDTH), ylim=(0, 16), aspect=1, xticks=[], yticks=[])


if __name__ == "__main__":
    pile = carom.World(size=(WIDTH, 40), gravity=(0, -10), restitution=0.2, friction=0.3)
    pile.add(carom.Fill(count=COUNT, region=[(0, 0), (WIDTH, 20)], layout="random", radius=(0.35, 0.5)))
    pile.advance(6)
    pile.save("pile.ckpt")

    with ProcessPoolExecutor() as pool:
        results = list(pool.map(press, LOADS))
    figure, panels = plt.subplots(1, len(LOADS), figsize=(12, 3.5), layout="constrained")
    for axes, load, (world, forces) in zip(panels, LOADS, results, strict=True):
        draw(axes, world)
        floor, all_sides = -forces["bottom"][1], -sum(y for _, y in forces.values())
        axes.set_title(f"lid {load}, floor {floor:.0f}")
        print(f"{load} {floor:.0f} {all_sides:.0f}")
    figure.savefig("force_chains.png")
