"""[[import]], on the files of LAMMPS, ASE, OVITO, HOOMD and Carom itself."""

import os
import subprocess
from pathlib import Path
from typing import Any

import ase
import carom
import gsd.hoomd
import numpy as np
import pytest
from numpy.testing import assert_allclose

pytestmark = pytest.mark.filterwarnings("error::UserWarning")

PLACES = [[-3.25, 4.5], [2.5, 8]]
BOX = "[world]\nsize = [10, 8]\nperiodic = [true, true]"


def imported(path: Path, keys: str = "", text: str | None = None) -> carom.World:
    if text is not None:
        path.write_text(text)
    scene = path.with_name("import.toml")
    scene.write_text(f'[[import]]\nfile = "{path.name}"\n{keys}')
    return carom.load(scene).world


def dump(titles: str, *rows: str, sides: str = "pp pp pp", tilt: str = "") -> str:
    box = f"ITEM: BOX BOUNDS {sides}\n-5.0e+00 5.0e+00{tilt}\n2 10{tilt}\n-0.5 0.5{tilt}\n"
    atoms = "".join(f"{row}\n" for row in rows)
    return f"ITEM: TIMESTEP\n0\nITEM: NUMBER OF ATOMS\n{len(rows)}\n{box}ITEM: ATOMS {titles}\n{atoms}"


PLAIN_DUMP = dump("id type x y", "1 1 -3.25 4.5", "2 2 2.5 8")
PLAIN_XYZ = "2\nAtoms. Timestep: 0\n1 -3.25 4.5 0\n2 2.5 8 0\n"
OVITO_XYZ = (
    '2\nLattice="10.0 0.0 0.0 0.0 8.0 0.0 0.0 0.0 1.0" Origin="-5.0 2.0 -0.5" pbc="T T T" '
    "Properties=id:I:1:species:S:1:pos:R:3:velo:R:3:radius:R:1:mass:R:1:spin:R:1\n"
    "1 1 -3.25 4.5 0.0 1.0 -2.0 0.0 1.0 3.0 0.5\n2 2 2.5 8.0 0.0 40.0 0.0 0.0 0.5 1.0 0\n"
)
CUSTOM_DUMP = "ITEM: UNITS\nlj\nITEM: TIME\n0\n" + dump(
    "id type mass xu yu vx vy diameter omegaz fx c_s[1]", "1 1 3 -3.25 4.5 1 -2 2 0.5 7 7", "2 2 1 2.5 8 40 0 1 0 7 7"
)


@pytest.mark.parametrize(
    "text",
    [
        PLAIN_DUMP,
        PLAIN_DUMP.replace("\n", " \r\n") + "\r\n",
        dump("id type xs ys zs", "1 1 0.175 0.3125 0.5", "2 2 0.75 0.75 0.5"),
        dump("xu yu y x", "6.75 4.5 4.5 -3.25", "2.5 0 8 2.5"),
        PLAIN_XYZ,
        '2\n\nAr\t-3.25\t4.5\t7\n"B\t2.5\t8\t7',
        "2\nin the plane\nA -3.25 4.5\nB 2.5 8\n",
        '2\nnote="Properties=none" properties=pos:R:2\n-3.25 4.5\n2.5 8\n',
    ],
)
def test_every_form_gives_the_same_places(tmp_path: Path, text: str) -> None:
    assert_allclose(imported(tmp_path / "balls.txt", text=text).positions(), PLACES, rtol=1e-15)


@pytest.mark.parametrize("text", [CUSTOM_DUMP, OVITO_XYZ])
def test_motion_and_sizes_come_in_and_the_box_goes_to_the_origin(tmp_path: Path, text: str) -> None:
    world = imported(tmp_path / "balls", BOX, text)
    assert world.positions().tolist() == [[1.75, 2.5], [7.5, 6]]
    assert world.velocities().tolist() == [[1, -2], [40, 0]]
    assert [world.radii().tolist(), world.masses().tolist(), world.spins().tolist()] == [[1, 0.5], [3, 1], [0.5, 0]]
    with pytest.warns(UserWarning, match=r"size \[10, 8\], and the scene's \[12, 8\]"):
        imported(tmp_path / "balls", BOX.replace("10", "12"))


def test_unwrapped_places_are_wrapped_and_shrunk_sides_move_nothing(tmp_path: Path) -> None:
    assert imported(tmp_path / "a", BOX, dump("xu yu", "26 -5")).positions().tolist() == [[1, 1]]
    assert imported(tmp_path / "a", BOX, dump("x y", "1 4", sides="pp ss pp")).positions().tolist() == [[6, 4]]


@pytest.mark.parametrize("first", [PLAIN_DUMP, PLAIN_XYZ])
def test_one_frame_of_several_must_be_chosen(tmp_path: Path, first: str) -> None:
    path, text = tmp_path / "balls", "".join(first.replace("-3.25", x) for x in ["-1", "-2", "-3"])
    with pytest.raises(carom.InputError, match="holds 3 frames"):
        imported(path, text=text)
    assert [imported(path, f"frame = {frame}").positions()[0, 0] for frame in [0, 1, -1, -3]] == [-1, -2, -3, -1]
    with pytest.raises(carom.InputError, match="has no frame -4: its frames count from 0 to 2"):
        imported(path, "frame = -4")
    unfinished = text[: text.rindex("2 ", 0, -6)]
    assert imported(path, "frame = 1", unfinished).positions()[0, 0] == -2
    with pytest.raises(carom.InputError):
        imported(path, "frame = -1")


@pytest.mark.parametrize(
    ("text", "keys", "message"),
    [
        (dump("x y z", "1 2 0", "3 4 0.25"), "", ":11: z is 0.25, and 0 for the first"),
        (dump("id type x y", "1 2 3"), "", ":10: the row has 3 cells, and the header 4"),
        (dump("x y type", "1 2"), "", ":10: the row has 2 cells"),
        (dump("id vx vy", "1 2 3"), "", ":9: no columns are named x and y"),
        (dump("xs ys", "0 0", sides="xy xz yz pp pp pp", tilt=" 1"), "", "tilted"),
        (dump("x y", "0 4", sides="xy xz yz pp pp pp", tilt=" 1"), BOX, "tilted"),
        (PLAIN_DUMP + "3 1 0 0\n", "", ':12: an ITEM: .* not "3 1 0 0"'),
        (PLAIN_DUMP.replace("2 2 2.5 8", ""), "", "has 1 rows, and says that it has 2"),
        (PLAIN_XYZ.replace("2\n", "3\n", 1), "", "ends after 2 of a frame's 3 rows"),
        (PLAIN_XYZ.replace("8 0", "8 0.5"), "", ":4: z is 0.5"),
        ("2\n\n1 2 0.5\n4 5 0.5\n", "", ":3: .* give columns"),
        ("1\nProperties=species:S:1:pos:R\nA 1 2 0\n", "", ":2: Properties needs"),
        ('1\nLattice="1 2 3"\nA 1 2 0\n', "", ":2: Lattice needs nine"),
    ],
)
def test_a_doubtful_file_is_refused_at_its_line(tmp_path: Path, text: str, keys: str, message: str) -> None:
    with pytest.raises(carom.InputError, match=message):
        imported(tmp_path / "balls", keys, text)


def test_the_scene_can_say_what_the_fourth_column_of_xyz_is(tmp_path: Path) -> None:
    path, text = tmp_path / "balls.xyz", "2\n\nA 1 2 0.25\nB 4 5 1\n"
    assert imported(path, 'columns = ["name", "x", "y", "radius"]', text).radii().tolist() == [0.25, 1]
    assert imported(path, 'ignore = ["z"]').positions().tolist() == [[1, 2], [4, 5]]


def test_ases_momenta_need_masses(tmp_path: Path) -> None:
    atoms: Any = ase.Atoms("Ar2", positions=PLACES @ np.eye(2, 3), velocities=[[1, 0, 0], [0, 2, 0]])
    atoms.write(tmp_path / "a.xyz")
    with pytest.raises(carom.InputError, match="a momentum and no mass"):
        imported(tmp_path / "a.xyz")
    assert_allclose(imported(tmp_path / "a.xyz", "mass = 39.948").velocities(), [[1, 0], [0, 2]])
    atoms.set_masses([39.948, 2 * 39.948])
    atoms.write(tmp_path / "a.xyz")
    assert_allclose(imported(tmp_path / "a.xyz").velocities(), [[1, 0], [0, 1]])


def hoomd_file(path: Path, **particles: Any) -> Path:
    frame = gsd.hoomd.Snapshot()
    frame.configuration.box = [10, 8, 0, 0, 0, 0]
    for name, value in {"N": 2, "position": [[-3.25, 1, 0], [2.5, -2, 0]], **particles}.items():
        setattr(frame.particles, name, value)
    with gsd.hoomd.open(str(path), "wb") as file:
        file.append(frame)
    return path


def test_hoomds_hard_disks(tmp_path: Path) -> None:
    shapes = [{"type": "Sphere", "diameter": 1.4}, {"diameter": 3, "type": "Sphere"}]
    path = hoomd_file(tmp_path / "a.gsd", types=["small", "big"], typeid=[1, 0], type_shapes=shapes)
    world = imported(path, f"velocity = [1, 2]\n{BOX}")
    assert (world.positions().tolist(), world.radii().tolist()) == ([[1.75, 5], [7.5, 2]], [1.5, 0.7])
    assert (world.body(0).name, world.body(0).velocity) == ("big", (1, 2))
    assert imported(path).positions().tolist() == [[-3.25, 1], [2.5, -2]]


def test_hoomds_angular_momenta(tmp_path: Path) -> None:
    # p = 2 q L, for a turn q of 1 radian and L = 3 along z.
    cos, sin = np.cos(0.5), np.sin(0.5)
    turned = {"orientation": [[cos, 0, 0, sin]] * 2, "angmom": [[-6 * sin, 0, 0, 6 * cos]] * 2}
    path = hoomd_file(tmp_path / "a.gsd", moment_inertia=[[0, 0, 2], [0, 0, 0]], **turned)
    assert_allclose(imported(path).spins(), [1.5, 0], rtol=1e-6)


def test_a_lone_particle_at_the_origin(tmp_path: Path) -> None:
    assert imported(hoomd_file(tmp_path / "a.gsd", N=1, position=[[0, 0, 0]]), BOX).positions().tolist() == [[5, 4]]


@pytest.mark.parametrize(
    ("particles", "message"),
    [
        ({"type_shapes": [{"type": "Polygon", "vertices": [[0, 0], [1, 0], [0, 1]]}]}, 'type "Polygon"'),
        ({"position": [[0, 0, 0], [3, 0, 1]]}, "particle 1: z is 1"),
        ({"position": [[0, 0, 0], [0.5, 0, 0]]}, r"particle 1: .* overlaps .*a.gsd: particle 0"),
    ],
)
def test_what_is_no_set_of_disks_is_refused(tmp_path: Path, particles: dict[str, Any], message: str) -> None:
    with pytest.raises(carom.InputError, match=message):
        imported(hoomd_file(tmp_path / "a.gsd", **particles))


@pytest.mark.parametrize(("extension", "error"), [("csv", 0), ("xyz", 0), ("gsd", 2e-6)])
def test_caroms_own_frames_come_back(tmp_path: Path, extension: str, error: float) -> None:
    setting = '[world]\nsize = [20, 30]\nfriction = 0.2\n[[block]]\nposition = [10, 25]\nsize = [3, 1]\nname = "lid"\n'
    balls = '[[fill]]\ncount = 50\nradius = [0.3, 0.5]\ndensity = 2\ntemperature = 1\nname = "gas"'
    (tmp_path / "first.toml").write_text(setting + balls)
    command = [os.environ["CAROM"], "run", "first.toml", "--until=4", "--frame-every=2", f"--frames=run.{extension}"]
    subprocess.run(command, cwd=tmp_path, check=True, capture_output=True)
    first = carom.load(tmp_path / "first.toml").world
    first.advance(2)
    second = imported(tmp_path / f"run.{extension}", f"frame = 1\n{setting}")
    for read in [
        carom.World.positions,
        carom.World.velocities,
        carom.World.spins,
        carom.World.radii,
        carom.World.masses,
    ]:
        assert_allclose(read(second), read(first), rtol=0, atol=error)
    assert second.body(0).name == "gas"


def test_balls_that_touch_come_back_from_floats(tmp_path: Path) -> None:
    row = [[0.1 + 0.7 * n, 3.3, 0] for n in range(-6, 6)]
    path = hoomd_file(tmp_path / "a.gsd", N=12, position=row, diameter=[0.7] * 12, velocity=np.eye(12, 3))
    world = imported(path, BOX)
    world.advance(5)
    assert carom.summarize(world).kinetic_energy == pytest.approx(1)
