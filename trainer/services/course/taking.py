"""Taking a step: its page as it stands, answering it, and moving on.

A page's hand is not stored. It is dealt again from the person's place, and known by a key, so that
answers are never marked against any other cards or rules than the ones that were shown.
"""

import zlib
from collections.abc import Mapping
from dataclasses import dataclass, replace
from datetime import datetime
from functools import cached_property
from random import Random

from trainer.drills import questions
from trainer.drills.course.scenes import Scene
from trainer.drills.course.step import Page, Phase, Place, Step
from trainer.drills.grading import Answer, mark
from trainer.drills.questions import Value
from trainer.services.attempts import Quiz
from trainer.services.course import progress
from trainer.store import attempts, course, study
from trainer.store.connection import Db
from trainer.store.rule_versions import Version


@dataclass(frozen=True)
class OpenPage:
    person_id: int
    version: Version
    step: Step
    place: Place

    @property
    def page(self) -> Page:
        return self.step.pages[self.place.page]

    @cached_property
    def scene(self) -> Scene:
        """Everyone is shown the same worked hand, and asked their own."""
        own = () if self.page.phase is Phase.SHOW else (self.person_id, self.place.deal)
        return self.page.point.deal(Random(str((self.step.id, self.place.page, *own))))

    @cached_property
    def key(self) -> str:
        settlement = self.scene.settlement
        due = [(question.name, question.due) for question in self.scene.questions]
        shown = (self.place.page, self.place.deal, settlement and settlement.round, due)
        return f"{zlib.crc32(repr(shown).encode()):08x}"

    @cached_property
    def answers(self) -> dict[str, Answer]:
        """By their question's name. There are none until the page is answered."""
        settlement, given = self.scene.settlement, self.place.given
        if not settlement or self.place.hand != self.key:
            return {}
        return {one.name: mark(one, given[one.name], settlement) for one in self.scene.questions}

    @property
    def is_asking(self) -> bool:
        return self.page.phase is not Phase.SHOW and not self.answers

    @property
    def is_right(self) -> bool:
        return all(answer.correct for answer in self.answers.values())

    @property
    def is_guided(self) -> bool:
        retry = self.page.phase is Phase.TEST and self.place.page in self.place.missed
        return retry or self.page.phase in (Phase.SHOW, Phase.GUIDE)

    @property
    def may_go_back(self) -> bool:
        return self.page.phase is Phase.SHOW and self.place.page > 0

    def quiz(self, now: datetime) -> Quiz | None:
        """Its questions, to be asked as practice asks them."""
        scene, version = self.scene, self.version
        if not (scene.settlement and scene.questions):
            return None
        attempt = attempts.unsaved(self.person_id, version.rules.game.id, version.id, now)
        asked = questions.Step(self.step.name, scene.questions)
        return Quiz(attempt, version, scene.settlement, [asked], {})


def open_page(db: Db, person_id: int, version: Version, step: Step) -> OpenPage:
    place = progress.of_person(db, person_id, version.rules).place(step)
    return OpenPage(person_id, version, step, place)


def answer(db: Db, page: OpenPage, given: Mapping[str, Value], now: datetime) -> None:
    _move(db, page, replace(page.place, hand=page.key, given=given), now)


def go_back(db: Db, page: OpenPage, now: datetime) -> None:
    if page.may_go_back:
        _move(db, page, page.place.at(page.place.page - 1), now)


def go_on(db: Db, page: OpenPage, now: datetime) -> bool:
    """Leave a page that was shown or answered. Returns whether that ends the step."""
    if page.is_asking:
        return False
    place = page.place.after(page.step, right=page.is_right)
    over = place.page == len(page.step.pages)
    with db.writing():
        if _move(db, page, place.at(0) if over else place, now, done=over) and over:
            _end_step(db, page.person_id, page.version, page.step.skipped(place.missed), now)
    return over


def _end_step(db: Db, person_id: int, version: Version, vouched: set[str], now: datetime) -> None:
    for id in vouched.difference(progress.of_person(db, person_id, version.rules).done):
        course.skip(db, person_id, version, id, now)
    if progress.of_person(db, person_id, version.rules).finished:
        course.move(db, person_id, version, progress.WHOLE_COURSE, Place(), now, done=True)


def _move(db: Db, page: OpenPage, place: Place, now: datetime, *, done: bool = False) -> bool:
    """Store the new place and return True, or False if another request moved the person first."""
    with db.writing():
        if open_page(db, page.person_id, page.version, page.step).place != page.place:
            return False
        course.move(db, page.person_id, page.version, page.step.id, place, now, done=done)
        study.note(db, page.person_id, page.version.rules.game.id, now)
    return True
