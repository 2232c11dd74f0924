"""Where a line chart's marks go. The template draws them, with the figures in a table beside."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from typing import ClassVar, NamedTuple

# The plot, inside a drawing of 400 by 170.
LEFT, RIGHT, TOP, BOTTOM = 42, 390, 10, 146


class Chart(NamedTuple):
    points: list[tuple[float, float]]
    grid: list[tuple[float, int]]
    """Each line's height and value."""
    first: date
    last: date


def line_chart(values: Mapping[date, float], top: int | None = None) -> Chart | None:
    """From zero up to `top`, or to a round figure above the values. None if there are none."""
    if not values:
        return None
    first, last = min(values), max(values)
    top = top or max(math.ceil(max(values.values()) / 8) * 8, 8)

    def x(day: date) -> float:
        along = (day - first) / (last - first) if last > first else 0.5
        return round(LEFT + 8 + along * (RIGHT - LEFT - 16), 1)

    def y(value: float) -> float:
        return round(BOTTOM - value / top * (BOTTOM - TOP), 1)

    grid = [(y(mark), mark) for mark in range(0, top + 1, top // 4)]
    return Chart([(x(day), y(value)) for day, value in sorted(values.items())], grid, first, last)


@dataclass(frozen=True)
class Sparkline:
    WIDTH: ClassVar[int] = 240
    HEIGHT: ClassVar[int] = 64

    points: list[tuple[float, float]]
    goal: float
    """The height of the goal's line."""


def sparkline(values: Sequence[float], goal: float) -> Sparkline | None:
    """Evenly spaced values, on a scale from zero. None with fewer than two."""
    if len(values) < 2:
        return None
    margin, top = 5, max(*values, goal, 1)
    step = (Sparkline.WIDTH - 2 * margin) / (len(values) - 1)

    def y(value: float) -> float:
        return round(margin + (1 - value / top) * (Sparkline.HEIGHT - 2 * margin), 1)

    points = [(round(margin + place * step, 1), y(value)) for place, value in enumerate(values)]
    return Sparkline(points, y(goal))
