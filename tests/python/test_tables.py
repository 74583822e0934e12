"""[[import]], on tables as people save them."""

import os
import subprocess
from pathlib import Path

import carom
import numpy as np
import pytest


def imported(folder: Path, table: str | bytes, keys: str = "") -> carom.World:
    (folder / "balls.csv").write_bytes(table if isinstance(table, bytes) else table.encode())
    (folder / "scene.toml").write_text(f'[[import]]\nfile = "balls.csv"\n{keys}')
    return carom.load(folder / "scene.toml").world


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    "table",
    [
        "x,y,radius\n1.5,2,0.25\n-4,5,0.5",
        "\ufeffX;Y;Radius\r\n1,5;2;0,25\r\n-4;5;0,5\r\n",
        "radius\ty\tx\r0,25\t2\t+1,5\r\t5\t\u22124\r",
        'Balls, x and y\n\n,,\n,"x (m)",y [m],radius\n,"1,5", 2 ,"0,25"\n,,,\n\n,-4,5,5E-1,\n',
        "# x y radius\n1.5e+00  2 .25\n# a remark\n-4 5 0.5\n",
        "# x [mm] y (mm) radius [ mm ]\n1.5 2 .25\n-4 5 0.5\n",
        "% x y radius name\n1.5\t2\t.25 first\n-4\t5\t0.5\n",
        "x,y,Diameter,frame\n1.5,2,0.5,7\n-4,5,1,7\n",
        "2\nx,y,radius\n1.5,2,0.25\n-4,5,0.5",
        'x,y,radius,name\n1.5,2,0.25,"a,\n""b"""\nx,y,radius,name\n-4,5,0.5\n',
    ],
)
def test_every_spelling_gives_the_same_balls(tmp_path: Path, table: str) -> None:
    world = imported(tmp_path, table)
    assert (world.positions().tolist(), world.radii().tolist()) == ([[1.5, 2], [-4, 5]], [0.25, 0.5])


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ("x,y,raduis\n1,2,3\n", ':1: unknown column "raduis"; did you mean "radius"'),
        ("x,y,vx,vyy\n1,2,3,4\n", ":1: there is no column vy"),
        ("x,y,vy,vel_x\n1,2,3,4\n", ":1: there is no column vx"),
        ("x,y,nmae\n", 'did you mean "name"'),
        ("x,y,diamter\n", 'did you mean "diameter"'),
        ("x [m] y [m] diameter [mm]\n", "different units"),
        ("ball id x y area frame\n1 3.25 4.5 12 0\n", ":2: the row has 5 cells, and the header 6"),
        ("my balls: x y id area\n3.25 4.5 1 12\n", ":2: the row has 4 cells, and the header 6"),
        ("x,y,frame\n1,2,0\n5,2,1\n", "holds 2 frames: .* frame = -1"),
        ("x,y,X\n", ":1: two columns"),
        ("1,2\n3,4\n", ":1: no row .* names the columns x and y"),
        ("x (m),y (mm)\n", "different units"),
        ("x,y\n\n1,5,2,5\n", ":3: the row has 4 cells.*decimal commas"),
        ("x,y,mass\n1,2\n", ":2: the row has 2 cells"),
        ("x,y\n1,\n", ':2: "y" is empty'),
        ("x,y\n#DIV/0!,2\n", ':2: "x" is "#DIV/0!"'),
        ("x,y\n#N/A,#N/A\n", ':2: "x" is "#N/A"'),
        ("x,y\n1,2 m\n", ':2: "y" is "2 m"'),
        ("x\ty\n1,234\t2\n", ":2: the comma .* thousands"),
        ("x;y\n0,5;2\n1.234;2\n", ":3: .* line 2 has the other"),
        ('x,y\n1,"2\n', ":2: a quotation mark"),
        ("x,y,mass\n1,2,-1\n", ":2: mass must be positive"),
        ("x,y\n1,2\n\n1,2.5\n", r":4: ball 1 .* overlaps ball 0 .*balls.csv:2"),
        ("name,x,y\na,1,2\nTotal,1,2\n", ":3: .* totals"),
        ("x,y,kind\n1,2,block\n", ":2: a table has no sizes"),
        ("x,y\n1,2\n".encode("utf-16"), "UTF-8"),
        ("x,y,name\n1,2,Zoë\n".encode("cp1252"), ":2: the name .* UTF-8"),
    ],
)
def test_a_doubtful_table_is_refused_at_its_line(tmp_path: Path, table: str | bytes, message: str) -> None:
    with pytest.raises(carom.InputError, match=message):
        imported(tmp_path, table)


def test_the_scene_settles_what_the_table_leaves_open(tmp_path: Path) -> None:
    with pytest.warns(UserWarning, match='ignore = \\["notes"\\]'):
        world = imported(tmp_path, "x\ty\tpass\tnotes\n1,234\t2\n", 'decimal = "comma"\nignore = ["Pass"]\nradius = 3')
    assert (world.body(0).position, world.body(0).radius) == ((1.234, 2), 3)


@pytest.mark.parametrize("titles", ["Mean,Min,Max", "vx,note,fy", "size,time,z"])
def test_other_columns_are_no_misspellings(tmp_path: Path, titles: str) -> None:
    with pytest.warns(UserWarning, match="unknown columns are left out"):
        world = imported(tmp_path, f" ,{titles},X,Y\n1,0,2,3,3.25,4.5\n2,0,5,6,8,9\n")
    assert world.positions().tolist() == [[3.25, 4.5], [8, 9]]


def test_a_radius_wins_over_a_diameter(tmp_path: Path) -> None:
    with pytest.warns(UserWarning, match="diameter"):
        assert imported(tmp_path, "x,y,diameter,radius\n1,2,3,4").radii().tolist() == [4]


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    "table",
    [
        "1.5 2 7 0.25\n-4 5 7 0.5\n",
        "2\n\t1.5\t2\t7\t.25\n-4  5 7 .5",
        "1,5 2 7 0,25\n-4 5 7 0,5\n",
        "\ufeff1,5;2;a;0,25\r\n-4;5;b;0,5\r\n",
        "Packing 3\npos_x,pos_y,x,r\n1.5,2,,0.25\n-4,5,,0.5\n",
        "# 2 7 balls\n1.5 2 7 0.25\n-4 5 7 0.5\n",
    ],
)
def test_the_scene_can_name_the_columns(tmp_path: Path, table: str) -> None:
    world = imported(tmp_path, table, 'columns = ["x", "y", "", "radius"]')
    assert (world.positions().tolist(), world.radii().tolist()) == ([[1.5, 2], [-4, 5]], [0.25, 0.5])


@pytest.mark.parametrize(
    ("table", "columns", "message"),
    [
        ("1 2 3 4\n", "x y radius", "no row .* has the 3 cells"),
        ("1 2 O.5\n5 2 0.5\n", "x y radius", ':1: "radius" is "O.5"'),
        ("#REF! 2 1\n5 2 0.5\n", "x y radius", ':1: "x" is "#REF!"'),
        ("10 10\n5 2 0.5\n", "x y radius", ":1: the row has 2 cells"),
        ("1 2 3\n", "x y raduis", 'did you mean "radius"'),
        ("1 2\n", "x radius", "no columns are named x and y"),
        ("1 2 0\n5 2 1\n", "x y z", ":2: z is 1"),
    ],
)
def test_named_columns_must_fit_the_rows(tmp_path: Path, table: str, columns: str, message: str) -> None:
    with pytest.raises(carom.InputError, match=message):
        imported(tmp_path, table, f"columns = {columns.split()}")


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("title", ["frame", "Time (s)"])
@pytest.mark.parametrize(("frame", "x"), [(0, 1), (1, 2), (-1, 3), (-3, 1)])
def test_frames_count_in_the_order_of_their_numbers(tmp_path: Path, title: str, frame: int, x: int) -> None:
    table = f"x,y,{title}\n3,0,100\n1,0,9\n2,0,20\n1,5,9\n2,5,20\n3,5,100\n"
    assert imported(tmp_path, table, f"frame = {frame}").positions().tolist() == [[x, 0], [x, 5]]


def test_a_frame_that_may_not_be_the_one_meant_is_pointed_out(tmp_path: Path) -> None:
    with pytest.warns(UserWarning, match='rows in which "frame" is 2'):
        imported(tmp_path, "x,y,frame\n1,2,1\n5,2,2\n", "frame = 1")
    with pytest.raises(carom.InputError, match="has no frame 1"):
        imported(tmp_path, "x,y\n1,2\n", "frame = 1")
    assert imported(tmp_path, "x,y,frame\n1,2,1\n5,2,2\n", 'ignore = ["frame"]').body_count() == 2


@pytest.mark.filterwarnings("error")
def test_trackpys_mass_is_a_brightness(tmp_path: Path) -> None:
    table = "y,x,mass,size,ecc\n4.5,3.25,2565,1.9,0.1\n"
    with pytest.warns(UserWarning, match="brightness"):
        imported(tmp_path, table, 'ignore = ["size", "ecc"]')
    assert imported(tmp_path, table, 'ignore = ["size", "ecc", "mass"]').masses().tolist() == [1]


def test_a_long_table_keeps_its_order_and_its_lines(tmp_path: Path) -> None:
    rows = "".join(f'{2 * n},0,"{"long " * 9}\nname"\n' for n in range(40_000))
    assert np.array_equal(imported(tmp_path, f"x,y,name\n{rows}").positions()[:, 0], np.arange(0, 80_000, 2))
    with pytest.raises(carom.InputError, match=":80002: "):
        imported(tmp_path, f"x,y,name\n{rows}one,two\n")


@pytest.mark.parametrize("losses", ["", "gravity = [0, -10]\nrestitution = 0.3\nfriction = 0.3"])
def test_a_final_state_comes_back_whole(tmp_path: Path, losses: str) -> None:
    setting = f"[world]\nsize = [20, 30]\n{losses}\n[[block]]\nposition = [10, 25]\nsize = [3, 1]\n"
    (tmp_path / "first.toml").write_text(f"{setting}[[fill]]\ncount = 150\nradius = [0.3, 0.5]\ntemperature = 1")
    command = [os.environ["CAROM"], "run", "first.toml", "--until", "4", "--final", "last.csv"]
    subprocess.run(command, cwd=tmp_path, check=True, capture_output=True)
    first = carom.load(tmp_path / "first.toml").world
    first.advance(4)
    second = imported(tmp_path, (tmp_path / "last.csv").read_text(), setting)
    assert carom.summarize(second).state_hash == carom.summarize(first).state_hash
    assert np.array_equal(second.radii(), first.radii())
