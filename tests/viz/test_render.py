"""`carom render`, and what it and `carom view` refuse."""

import json
import subprocess

import gsd.hoomd
import numpy as np
import pytest
from command import FURNISHED, GREEN, RED, Carom, gas, pair
from pictures import (
    CORNER_BALL,
    DARK_FAST,
    DARK_FLOOR,
    DARK_INK,
    DARK_SLOW,
    BoxPicture,
    Picture,
    check_corner_ball,
    check_furnished,
    check_pair,
)
from PIL import Image
from pytest import approx


def render(carom: Carom, scene: str, *options: object, name: str = "out.png") -> Image.Image:
    carom("render", carom.frames(scene, "run.gsd", 0.5), "-o", name, *options)
    image = Image.open(carom.folder / name)
    image.load()
    return image


@pytest.mark.parametrize(("options", "time"), [("", 2), ("--frame 0", 0), ("--frame -2", 1.5), ("--time 0.9", 1)])
def test_a_picture_shows_the_chosen_frame(carom: Carom, options: str, time: float) -> None:
    check_furnished(render(carom, FURNISHED, *options.split()), time)


@pytest.mark.parametrize(("unit", "offset"), [(1e-9, 0), (1, 1e9)])
def test_tiny_and_far_worlds(carom: Carom, unit: float, offset: float) -> None:
    check_pair(render(carom, pair(unit, offset)))


def test_a_far_corner_of_a_huge_box(carom: Carom) -> None:
    check_pair(render(carom, "[world]\nsize = [1e10, 1e10]\n" + pair(1, 9e9)))


def test_a_ball_shows_across_periodic_sides(carom: Carom) -> None:
    check_corner_ball(render(carom, CORNER_BALL))


@pytest.mark.parametrize("radius", [0.4, 1.3, 2.9])
def test_small_balls_keep_their_area(carom: Carom, radius: float) -> None:
    """`radius` is in pixels. Without anti-aliasing the area would be a whole number of pixels for each."""
    scene = gas(2500, 1, "periodic = [true, true]", 'color = "#ff1a26"')
    side = 0.5 * np.sqrt(2500 * np.pi / 0.3)
    picture = Picture(render(carom, scene, "--region", f"0,0,{side},{side}", "--size", round(side * radius / 0.5)))
    cover = (picture.pixels[:, :, 0] - DARK_FLOOR[0]) / (255 - DARK_FLOOR[0])
    assert cover.mean() == approx(0.3, rel=0.03)
    assert ((cover > 0.1) & (cover < 0.9)).mean() > 0.1


def test_colouring_and_arrows(carom: Carom) -> None:
    by_speed = BoxPicture(render(carom, FURNISHED, "--color", "speed", "--frame", 0), 40)
    assert by_speed.shows(DARK_FAST, 5, 5) and by_speed.shows(DARK_SLOW, 3, 15)
    by_size = BoxPicture(render(carom, FURNISHED, "--color", "size", "--frame", 0, "--arrows"), 40)
    assert by_size.shows(DARK_FAST, 5, 6) and by_size.shows(DARK_SLOW, 30, 15.5)
    assert by_size.shows(DARK_INK, 7.5, 5) and not by_size.shows(DARK_INK, 2.5, 5)


def test_size_region_and_theme(carom: Carom) -> None:
    image = render(carom, FURNISHED, "--frame", 0, "--size", 301, "--region", "2,3,8,7", "--theme", "light")
    picture = Picture(image)
    assert image.size == (301, 200)
    assert (picture.patch(RED).x, picture.patch(RED).width) == approx((150.5, 150), abs=1.5)
    assert tuple(picture.pixels[0, 0]) == (255, 255, 255) and not picture.near(GREEN).any()


def test_gif(carom: Carom) -> None:
    film = render(carom, FURNISHED, "--from", 0.5, "--every", 2, "--fps", 10, name="a: $(b) %d.gif")
    assert (film.n_frames, film.info["duration"]) == (2, 100)
    for frame, time in enumerate([0.5, 1.5]):
        film.seek(frame)
        check_furnished(film, time)


def test_mp4(carom: Carom) -> None:
    carom(
        "render",
        carom.frames(FURNISHED, "run.gsd", 0.5),
        "-o",
        "out.mp4",
        "--to",
        1.5,
        "--size",
        "640x360",
        "--fps",
        24,
    )
    probe = subprocess.check_output(
        ["ffprobe", "-v", "error", "-show_streams", "-of", "json", carom.folder / "out.mp4"]
    )
    stream = json.loads(probe)["streams"][0]
    keys = ["codec_name", "pix_fmt", "width", "height", "nb_frames", "r_frame_rate"]
    assert [stream[key] for key in keys] == ["h264", "yuv420p", 640, 360, "4", "24/1"]
    subprocess.run(["ffmpeg", "-v", "error", "-i", "out.mp4", "still%d.png"], cwd=carom.folder, check=True)
    first, last = (Picture(Image.open(carom.folder / f"still{n}.png")).patch(RED) for n in (1, 4))
    assert (last.x - first.x) / first.width == approx(1.5, abs=0.1)


@pytest.mark.parametrize(("ffmpeg", "message"), [(None, "needs ffmpeg"), ("#!/bin/sh\nexit 1\n", "ffmpeg failed")])
def test_without_a_working_ffmpeg_the_old_film_stays(carom: Carom, ffmpeg: str | None, message: str) -> None:
    if ffmpeg:
        (carom.folder / "ffmpeg").write_text(ffmpeg)
        (carom.folder / "ffmpeg").chmod(0o755)
    (carom.folder / "out.mp4").write_text("old")
    frames = carom.frames(FURNISHED, "run.gsd", 0.5)
    assert message in carom("render", frames, "-o", "out.mp4", status=1, env={"PATH": str(carom.folder)}).stderr
    assert (carom.folder / "out.mp4").read_text() == "old"


def test_another_programs_file(carom: Carom) -> None:
    snapshot = gsd.hoomd.Snapshot()
    snapshot.configuration.box = [10, 10, 0, 0, 0, 0]
    snapshot.particles.N = 1
    snapshot.particles.position = [[2, 0, 0]]
    for dimensions in (2, 3):
        snapshot.configuration.dimensions = dimensions
        with gsd.hoomd.open(str(carom.folder / f"{dimensions}.gsd"), "wb") as trajectory:
            trajectory.append(snapshot)
    carom("render", "2.gsd", "-o", "out.png", "--region", "0,0,10,10")
    ball = Picture(Image.open(carom.folder / "out.png")).patch((0x4C, 0x8D, 0xFF), 50)
    assert (ball.x, ball.y, ball.width) == approx((700, 500, 100), abs=2)
    assert "not two-dimensional" in carom("view", "3.gsd", status=2).stderr


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("render run.gsd", "needs -o"),
        ("render run.gsd -o out.jpg", "must end in .png, .gif or .mp4"),
        ("render run.gsd -o out.png --frame 5", "from 0 to 4"),
        ("render run.gsd -o out.png --time 7", "from time 0 to 2"),
        ("render run.gsd -o out.png --fps 10", "for films"),
        ("render run.gsd -o out.gif --frame 1", "for pictures"),
        ("render run.gsd -o out.gif --fps 60", "to 50"),
        ("render run.gsd -o out.gif --from 2 --to 1", "later than"),
        ("render run.gsd -o out.mp4 --size 101x100", "even"),
        ("render run.gsd -o out.png --size 9000", "to 8192"),
        ("render run.gsd -o out.png --region 1,1,0,2", "X0 < X1"),
        ("render run.gsd -o out.png --color sped", "speed"),
        ("render absent.gsd -o out.png", "No such file"),
        ("view scene.toml", "not a GSD file"),
        ("view short.gsd", "cut short"),
        ("view run.gsd -o run.gsd", "must end in .html"),
        ("view run.gsd --megabytes 0", "above 0"),
    ],
)
def test_refusals(carom: Carom, command: str, message: str) -> None:
    (carom.folder / "short.gsd").write_bytes(carom.frames(FURNISHED, "run.gsd", 0.5).read_bytes()[:2000])
    assert message in carom(*command.split(), status=2).stderr
    assert sorted(path.name for path in carom.folder.iterdir()) == ["run.gsd", "scene.toml", "short.gsd"]


LONE_BALL = """
[world]
size = [100, 50]
[run]
until = 4
[[ball]]
position = [30, 25]
velocity = [10, 0]
radius = 3
name = "Größe"
"""


def changed_box(carom: Carom, option: str) -> tuple[int, ...]:
    """The left, top, right and bottom of what an option adds to a picture that has ten pixels to a unit."""
    plain, captioned = (np.array(render(carom, LONE_BALL, "--region", "0,0,100,50", *more)) for more in ([], [option]))
    rows, columns = np.nonzero(abs(captioned.astype(int) - plain).max(axis=2) > 80)
    return columns.min(), rows.min(), columns.max(), rows.max()


def test_names_a_scale_and_a_clock_are_drawn_where_they_belong(carom: Carom) -> None:
    left, top, right, bottom = changed_box(carom, "--names")
    assert (left + right) / 2 == approx(700, abs=3) and 30 < right - left < 60 and top < 250 and bottom < 265
    left, top, right, bottom = changed_box(carom, "--scale")
    assert 200 + 25 < right - left < 200 + 45 and top > 450  # A bar of 20 units, and its number.
    left, top, right, bottom = changed_box(carom, "--clock")
    assert 40 < right < 100 and bottom < 50


@pytest.mark.parametrize(("speed", "frames"), [(8, 6), (0.5, 81)])
def test_a_film_runs_at_the_chosen_speed(carom: Carom, speed: float, frames: int) -> None:
    carom("render", carom.frames(LONE_BALL, "run.gsd", 0.5), "-o", "a.mp4", "--size", 64, "--fps", 10, "--speed", speed)
    probe = ["ffprobe", "-v", "error", "-show_entries", "stream=nb_frames", "-of", "csv=p=0", carom.folder / "a.mp4"]
    assert int(subprocess.check_output(probe)) == frames
