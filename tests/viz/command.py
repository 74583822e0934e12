"""Runs `carom` in a scratch folder, and the scenes that several tests use."""

import json
import subprocess
from dataclasses import dataclass
from pathlib import Path
from typing import Any

RED, GREEN, BLUE, YELLOW = (255, 0, 0), (0, 255, 0), (0, 0, 255), (255, 255, 0)
MARKUP_NAME = "</script><b>"

# Nothing meets before the end, so each body is at its position plus its velocity times the time.
FURNISHED = f"""
[world]
size = [40, 20]
[run]
until = 2
[[ball]]
position = [5, 5]
velocity = [3, 0]
radius = 1.5
mass = 2
name = "{MARKUP_NAME}"
color = "#ff0000"
[[ball]]
position = [30, 15]
velocity = [0, -1]
radius = 1
name = "=1+1"
color = "#00ff00"
[[block]]
position = [20, 16]
velocity = [0.5, 0]
size = [4, 2]
mass = inf
color = "#0000ff"
[[block]]
position = [6, 15]
size = [6, 4]
hollow = true
color = "#ffff00"
[[wall]]
points = [[16, 2], [24, 2], [24, 6]]
thickness = 1
[[peg]]
position = [18, 10]
radius = 1
[[ring]]
position = [33, 5]
radius = 3
"""


def gas(count: int, until: float = 1, world: str = "", fill: str = "") -> str:
    balls = f"[[fill]]\ncount = {count}\narea_fraction = 0.3\ntemperature = 1\n{fill}"
    return f"[world]\n{world}\n[run]\nuntil = {until}\n{balls}"


def pair(unit: float, offset: float) -> str:
    """In open space, a red ball of radius 1 and a green one of radius 2, 6 apart along x, in the given unit."""
    return "[run]\nuntil = 1\n" + "".join(
        f'[[ball]]\nposition = [{offset + x * unit!r}, {offset!r}]\nradius = {radius * unit!r}\ncolor = "{color}"\n'
        for x, radius, color in [(0, 1, "#ff0000"), (6, 2, "#00ff00")]
    )


@dataclass
class Carom:
    program: Path
    folder: Path

    def __call__(self, *arguments: object, status: int = 0, **options: Any) -> subprocess.CompletedProcess[str]:
        command = [self.program, *map(str, arguments)]
        result = subprocess.run(
            command, cwd=self.folder, capture_output=True, text=True, check=False, timeout=120, **options
        )
        assert result.returncode == status, result.stderr
        return result

    def scene(self, text: str) -> str:
        (self.folder / "scene.toml").write_text(text)
        return "scene.toml"

    def summary(self, scene: str, *arguments: object) -> Any:
        return json.loads(self("run", self.scene(scene), "--json", *arguments).stdout)

    def frames(self, scene: str, name: str, every: float, *arguments: object) -> Path:
        self.summary(scene, "--frames", name, "--frame-every", every, *arguments)
        return self.folder / name
