"""Breakout, with a player who follows the ball and, while it is far away, slams the paddle into a side."""

import math

import carom

world = carom.World(size=(40, 40))
paddle = world.add(carom.Block(position=(20, 2), size=(7, 1), mass=math.inf, max_force=1e5, name="paddle"))
ball = world.add(carom.Ball(position=(20, 5), velocity=(13, 21), radius=0.6, name="ball", color="#ffd166"))
bricks = set()
for x in range(2, 38, 4):
    for y in (28, 31, 34):
        bricks.add(world.add(carom.Wall(points=[(x + 0.8, y), (x + 3.2, y)], thickness=1.2)))
world.record_collisions()

lost, stalled = 0, 0
with carom.Recorder("breakout.gif", width=400, names=True, clock=True, speed=3, fps=10) as recorder:
    while bricks and world.time() < 90:
        now = world.body(ball)
        mouse = now.position[0] if now.position[1] < 16 else math.copysign(1000, now.velocity[0])
        wanted = 60 * (mouse - world.body(paddle).position[0])
        world.set_velocity(paddle, (max(-120, min(wanted, 120)), 0))
        world.advance(1 / 60)

        stalled += abs(mouse) == 1000 and abs(world.body(paddle).velocity[0]) < 1
        hits = world.collisions()
        lost += sum(hits["side"] == "bottom")
        for brick in bricks.intersection(hits["fixture"]):
            world.remove_fixture(brick)
            bricks.remove(brick)
        recorder.frame(world)
print(f"{len(bricks)} bricks left after {world.time():.0f} s, {lost} balls lost, {stalled} frames against a side")
