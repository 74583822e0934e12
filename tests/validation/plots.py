"""Small plots as SVG: measured points over the curve that theory or the literature gives."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from xml.sax.saxutils import escape

Point = tuple[float, float]

WIDTH, HEIGHT = 440, 310
LEFT, RIGHT, TOP, BOTTOM = 62, 420, 36, 260
MEASURED, EXPECTED = "#1f6fb2", "#c2571a"


@dataclass
class Axis:
    label: str
    ticks: Sequence[float]
    logarithmic: bool = False

    def share(self, value: float) -> float:
        scale = math.log if self.logarithmic else float
        return (scale(value) - scale(self.ticks[0])) / (scale(self.ticks[-1]) - scale(self.ticks[0]))


@dataclass
class Plot:
    title: str
    x: Axis
    y: Axis
    points: Sequence[Point]
    curve: Sequence[Point]
    errors: Sequence[float] = field(default_factory=list)

    def place(self, x: float, y: float) -> Point:
        return round(LEFT + (RIGHT - LEFT) * self.x.share(x), 1), round(BOTTOM + (TOP - BOTTOM) * self.y.share(y), 1)

    def line(self, points: Sequence[Point], color: str, width: float) -> str:
        corners = " ".join("{},{}".format(*self.place(*point)) for point in points)
        return f'<polyline points="{corners}" fill="none" stroke="{color}" stroke-width="{width}"/>'

    def frame(self) -> list[str]:
        xs, ys = self.x.ticks, self.y.ticks
        parts = [text(self.title, (LEFT + RIGHT) / 2, 22, 'font-weight="bold"')]
        for x in xs:
            parts += [self.line([(x, ys[0]), (x, ys[-1])], "#ddd", 1), text(f"{x:g}", self.place(x, ys[0])[0], 276)]
        for y in ys:
            parts += [self.line([(xs[0], y), (xs[-1], y)], "#ddd", 1), text(f"{y:g}", 44, self.place(xs[0], y)[1] + 4)]
        parts.append(text(self.x.label, (LEFT + RIGHT) / 2, 296))
        parts.append(text(self.y.label, -(TOP + BOTTOM) / 2, 18, 'transform="rotate(-90)"'))
        return parts

    def markup(self) -> str:
        parts = [*self.frame(), self.line(self.curve, EXPECTED, 2)]
        for (x, y), error in zip(self.points, self.errors, strict=False):
            parts.append(self.line([(x, y - error), (x, y + error)], MEASURED, 1.5))
        for point in self.points:
            x, y = self.place(*point)
            parts.append(f'<circle cx="{x}" cy="{y}" r="2.6" fill="{MEASURED}"/>')
        return "\n".join(parts)


def text(words: str, x: float, y: float, attributes: str = "") -> str:
    return f'<text x="{x:.1f}" y="{y:.1f}" {attributes}>{escape(words)}</text>'


def sheet(plots: Sequence[Plot]) -> str:
    """The plots in rows of two."""
    size = f'width="{2 * WIDTH}" height="{(len(plots) + 1) // 2 * HEIGHT}"'
    panels = [
        f'<g transform="translate({index % 2 * WIDTH} {index // 2 * HEIGHT})">\n{plot.markup()}\n</g>'
        for index, plot in enumerate(plots)
    ]
    style = 'font-family="sans-serif" font-size="12" text-anchor="middle"'
    opening = f'<svg xmlns="http://www.w3.org/2000/svg" {size} {style}>'
    return "\n".join([opening, f'<rect {size} fill="white"/>', *panels, "</svg>\n"])
