"""Entering a hand to practice."""

from collections.abc import Sequence
from typing import Any

from wtforms import SelectChoice, SelectField

from trainer.rules import RefusedError
from trainer.rules.messages import N_
from trainer.store.rule_versions import Version
from trainer.web.widgets.hand_entry import HandEntryForm
from trainer.web.widgets.picking import rule_set_choices

_MAIN = 0


class ScenarioForm(HandEntryForm):
    rule_set = SelectField(N_("House rules"), coerce=int, default=_MAIN)

    def __init__(self, versions: Sequence[Version], **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.versions = versions
        mains = {version.rules.game.id: version.rule_set_id for version in reversed(versions)}
        others = [one for one in rule_set_choices(versions) if int(one.value) not in mains.values()]
        self.rule_set.choices = [SelectChoice(str(_MAIN), N_("The game's main rules")), *others]

    def version(self) -> Version:
        for version in self.versions:
            wanted = self.rule_set.data in (_MAIN, version.rule_set_id)
            if wanted and version.rules.game.id == self.game.data:
                return version
        raise RefusedError(N_("These rules are for another game."), field="rule_set")
