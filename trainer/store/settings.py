"""The house's settings. Each group is a frozen dataclass of JSON values, kept under its KEY."""

import json
from dataclasses import asdict, dataclass, field
from datetime import UTC, date, datetime, time, timedelta
from typing import Any, ClassVar, Protocol, TypeVar
from zoneinfo import ZoneInfo, reset_tzpath

from trainer.rules.games import GAMES, Game
from trainer.store.connection import Db, to_json
from trainer.store.tables import table

# Zones then come from the tzdata package alone. The system's own files may be years older.
reset_tzpath(())


class Group(Protocol):
    KEY: ClassVar[str]
    __dataclass_fields__: ClassVar[dict[str, Any]]


_Group = TypeVar("_Group", bound=Group)
_settings = table("settings")


def load(db: Db, group: type[_Group]) -> _Group:
    """The group as it was saved, or its defaults."""
    row = _settings(db).first("key = ?", [group.KEY])
    return group(**json.loads(row["value"])) if row else group()


def save(db: Db, group: Group) -> None:
    _settings(db).insert({"key": group.KEY, "value": to_json(asdict(group))}, replace=True)


@dataclass(frozen=True)
class House:
    KEY: ClassVar[str] = "house"

    name: str = ""
    time_zone: str = "UTC"
    gaming_day_start: str = "06:00"
    games_off: list[str] = field(default_factory=list)
    idle_minutes: int = 15
    countersign_above: int = 500_00
    simulated: bool = False
    """Whether `demo` made this data."""

    @property
    def zone(self) -> ZoneInfo:
        return ZoneInfo(self.time_zone)

    @property
    def games(self) -> list[Game]:
        """The games that the house offers."""
        return [game for game in GAMES.values() if game.id not in self.games_off]

    def gaming_day(self, moment: datetime) -> date:
        """The last gaming day to have started by that moment."""
        day = moment.astimezone(self.zone).date() + timedelta(days=1)
        while self.start_of(day) > moment:
            day -= timedelta(days=1)
        return day

    def start_of(self, gaming_day: date) -> datetime:
        """The first moment at which the house's clock reaches or jumps past the starting time."""
        start = datetime.combine(gaming_day, time.fromisoformat(self.gaming_day_start), self.zone)
        moment = min(start.replace(fold=fold).astimezone(UTC) for fold in (0, 1))
        while moment.astimezone(self.zone) < start:  # Times of one zone compare as on its clock.
            moment += timedelta(minutes=1)
        return moment
