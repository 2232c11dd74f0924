"""Where a line chart's marks go. The template draws them, with the figures in a table beside."""

import math
from collections.abc import Mapping
from datetime import date
from typing import NamedTuple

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
