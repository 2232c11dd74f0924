"""Choosing what to practice."""

from collections.abc import Sequence
from typing import Any

from wtforms import BooleanField, RadioField, SelectChoice, SelectField

from trainer.drills.levels import MAX_DRILL_SEATS, Drill
from trainer.drills.plans import Plan
from trainer.drills.skills import TOPICS
from trainer.rules import RefusedError
from trainer.rules.house import Limit
from trainer.rules.messages import N_
from trainer.rules.money import parse_stake
from trainer.store.rule_versions import Version
from trainer.web.widgets.fields import AmountField
from trainer.web.widgets.form import Form
from trainer.web.widgets.picking import rule_set_choices

COACH, SHUFFLE = "coach", "shuffle"
_FOCUSES = {COACH: N_("My weak spots"), **TOPICS, SHUFFLE: N_("A plain shuffle")}


class PlanForm(Form):
    rule_set = RadioField(N_("Game"), coerce=int)
    drill = RadioField(
        N_("Level"),
        choices=[SelectChoice(drill, drill.numbered) for drill in Drill],
        default=Drill.SETTLE,
    )
    focus = RadioField(
        N_("Hands"),
        choices=[SelectChoice(*focus) for focus in _FOCUSES.items()],
        default=COACH,
    )
    lowest = AmountField(N_("Lowest Ante"), parse=parse_stake)
    highest = AmountField(N_("Highest Ante"), parse=parse_stake)
    seats = SelectField(
        N_("Seats (levels 5 and 6)"),
        choices=[SelectChoice(str(n)) for n in range(2, MAX_DRILL_SEATS + 1)],
        coerce=int,
        default=MAX_DRILL_SEATS,
    )
    hide_pay_table = BooleanField(N_("Hide the pay tables"))
    count_stacks = BooleanField(N_("Show bets as stacks to count, without amounts (levels 3 to 6)"))
    clock = BooleanField(N_("Against the clock (levels 5 and 6)"))

    def __init__(self, versions: Sequence[Version], **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.versions = {version.rule_set_id: version for version in versions}
        self.rule_set.choices = rule_set_choices(versions)

    def plan(self) -> Plan:
        rules, drill = self.versions[self.rule_set.data].rules, Drill(self.drill.data)
        low, high = self.lowest.data, self.highest.data
        limit = None
        if low or high:
            usual = rules.ante_limit
            low = low or min(usual.low, high or usual.low)
            limit = Limit(low, high or max(usual.high, low))
            if limit.low > limit.high:
                raise RefusedError(N_("The lowest Ante is above the highest."), field="lowest")
        return Plan(
            game=rules.game.id,
            rule_set_id=self.rule_set.data,
            drill=drill,
            shuffle=self.focus.data == SHUFFLE,
            topic=self.focus.data if self.focus.data in TOPICS else None,
            limit=limit,
            seats=self.seats.data if drill.has_a_table else 1,
            hide_pay_table=self.hide_pay_table.data,
            count_stacks=self.count_stacks.data,
            clock=self.clock.data,
        )
