"""Accuracy and pace, worked out in one way for every page."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from statistics import median
from typing import Self

from trainer.drills.scoring import Score


@dataclass(slots=True)
class Scores:
    seen: int = 0
    right: int = 0
    times: list[int] = field(default_factory=list)

    @classmethod
    def of(cls, hands: Iterable[Score]) -> Self:
        scores = cls()
        for hand in hands:
            scores.add(hand.correct, None if hand.interrupted else hand.ms)
        return scores

    @classmethod
    def counted(cls, seen: int, right: int, times: str | None) -> Self:
        """Scores from the database's sums. `times` is milliseconds, parted by commas."""
        return cls(seen, right, list(map(int, times.split(","))) if times else [])

    def add(self, correct: bool, ms: int | None) -> None:
        """Count one hand. `ms` is None if it was interrupted."""
        self.seen += 1
        self.right += correct
        if ms is not None:
            self.times.append(ms)

    @property
    def pace(self) -> float | None:
        return median(self.times) if self.times else None
