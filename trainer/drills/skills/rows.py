"""What the skills need to know of the pay tables in force."""

from fractions import Fraction

from trainer.drills.skills.skill import RuledOut
from trainer.rules import Category, HouseRules
from trainer.rules.games import BAD_BEAT


def odds_of(rules: HouseRules, table: str, row: str) -> Fraction | None:
    return rules.pay_tables.get(table, {}).get(row)


def lowest_row(rules: HouseRules, table: str) -> Category:
    return Category.of(rules.lowest_row(table))


def is_everyday(category: Category) -> bool:
    """Whether it comes up every shift. Readiness does not wait for the rarer rows."""
    return category <= Category.FULL_HOUSE


def unpaid(id: str, rules: HouseRules, table: str, row: str) -> RuledOut:
    if table == BAD_BEAT and not rules.game.has_bad_beat:
        return RuledOut(id, "the game has no bad beat")
    spec = rules.game.tables[table]
    return RuledOut(id, f"the {spec.name} table has no row for {spec.rows[row]}")
