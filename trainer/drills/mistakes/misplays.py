"""Wrong beliefs about the bets, held by a dealer who has read the cards correctly."""

from collections.abc import Iterator
from fractions import Fraction
from functools import cache

from trainer.drills.mistakes.beliefs import Belief, Scene
from trainer.drills.sentences import Misplay
from trainer.drills.skills.names import row_skill, side_skill
from trainer.drills.skills.side_readings import TEACHING
from trainer.rules import Category, Outcome, Showdown, WagerResult
from trainer.rules.games import BAD_BEAT, GAMES, Game, WagerKind
from trainer.rules.house import default_rules
from trainer.rules.money import Cents
from trainer.rules.paytables import PayTable
from trainer.rules.reasons import Reason
from trainer.rules.reasons.sentences import Why
from trainer.rules.wagers.situation import Situation

# A slip in halving a bet is out by a chip or so.
_SLIPS = (50, 1_00, 2_50, 5_00)


def beliefs(scene: Scene) -> Iterator[Belief]:
    for result in scene.seat.wagers.values():
        if result.outcome is Outcome.PUSH:
            yield from _on_a_push(scene, result)
        elif result.outcome is Outcome.LOSE:
            yield from _on_a_loser(scene, result)
        else:
            yield from _on_a_winner(scene, result)
        if result.table and result.row:
            yield from _in_the_table(scene, result, result.table, result.row)
    yield from _one_row_throughout(scene)
    yield from _added_stakes(scene)
    yield from _forgotten_side_bets(scene)
    yield from _swept_seat(scene)
    yield from _false_bad_beats(scene)
    yield from _other_tables(scene)


def _lesson_for(result: WagerResult) -> str | None:
    """The skill of the row that paid."""
    if result.row is None:
        return None
    if result.wager.is_side_bet:
        return side_skill(result.wager, result.row)
    return row_skill("bad-beat" if result.table == BAD_BEAT else "win", result.row)


def _on_a_push(scene: Scene, result: WagerResult) -> Iterator[Belief]:
    wager, stake, hand = result.wager, result.stake, scene.situation.category
    tied = scene.seat.showdown is Showdown.TIE
    # An Ante that should have pushed for want of a qualifier has a belief of its own.
    unqualified = wager.kind is WagerKind.ANTE and not tied
    below_the_table = "win-off-table" if hand >= Category.STRAIGHT else "win-below-straight"
    lesson = "tie" if tied else scene.lesson_in("qualifier") if unqualified else below_the_table
    for cause, did, net in (
        ("paid-push", Misplay.PAID, stake),
        ("took-push", Misplay.TAKEN, -stake),
    ):
        sentence = did(wager=wager.name, truth=result.reason)
        yield Belief(cause, sentence, {wager.key: net}, lesson, far_fetched=unqualified)
    for side in scene.game.side_bets if wager.kind is WagerKind.MATCHING else ():
        if side.reading.ranks_a_hand and (odds := scene.rules.pay_tables[side.key].get(hand.key)):
            sentence = Misplay.PAID_FROM_COLUMN(
                wager=wager.name, column=side.name, truth=result.reason
            )
            nets = {wager.key: scene.rules.pay(stake, odds)}
            yield Belief("wrong-column", sentence, nets, lesson, far_fetched=tied)


def _on_a_loser(scene: Scene, result: WagerResult) -> Iterator[Belief]:
    wager, situation = result.wager, scene.situation
    sentence = Misplay.PUSHED(wager=wager.name, truth=result.reason)
    lesson = scene.lesson_in("bad-beats") if wager.kind is WagerKind.MATCHING else None
    yield Belief("left-loser", sentence, {wager.key: 0}, lesson, far_fetched=True)

    def settled_as(believed: Situation) -> dict[str, Cents]:
        return {key: net for key, net in scene.read_as(believed).items() if key == wager.key}

    if result.reason.kind is Why.LOST_ON_FOLD:
        nets = settled_as(situation._replace(showdown=Showdown.LOSE))
        sentence = Misplay.PAID_AFTER_FOLD(wager=wager.name)
        yield Belief("paid-after-fold", sentence, nets, side_skill(wager, "lost-on-fold"))
    elif wager.is_side_bet and (lure := TEACHING[wager.reads].lure(scene.cards)):
        nets = settled_as(situation.with_row(wager.reading, lure.row))
        sentence = lure.sentence(wager=wager.name)
        yield Belief(lure.cause, sentence, nets, side_skill(wager, lure.skill))


def _on_a_winner(scene: Scene, result: WagerResult) -> Iterator[Belief]:
    wager, lesson = result.wager, _lesson_for(result)
    for did, net in ((Misplay.TAKEN, -result.stake), (Misplay.PUSHED, 0)):
        sentence = did(wager=wager.name, truth=result.reason)
        if result.table == BAD_BEAT:
            yield Belief("swept-bad-beat", sentence, {wager.key: net}, lesson)
        else:
            far_fetched = result.table is None or scene.seat.showdown is not Showdown.WIN
            yield Belief("missed-winner", sentence, {wager.key: net}, lesson, far_fetched)
    if wager.kind is WagerKind.RAISE:
        ante = scene.game.ante
        sentence = Misplay.RAISE_AS_ANTE(wager=wager.name, ante=ante.name, stake=result.stake)
        yield Belief("underpaid-raise", sentence, {wager.key: scene.seat.seat.bets[ante.key]})


def _in_the_table(scene: Scene, result: WagerResult, table: str, row: str) -> Iterator[Belief]:
    rules, wager, lesson = scene.rules, result.wager, _lesson_for(result)
    spec, pays = scene.game.tables[table], rules.pay_tables[table]
    truth = {"wager": wager.name, "table": spec.name, "odds": pays[row], "row": spec.rows[row]}

    def paid_at(
        odds: Fraction, cause: str, how: Misplay, source: str = "", far_fetched: bool = False
    ) -> Belief:
        nets = {wager.key: rules.pay(result.stake, odds)}
        return Belief(cause, how(paid=odds, source=source, **truth), nets, lesson, far_fetched)

    if 1 not in pays.values():
        yield paid_at(Fraction(1), "wrong-column", Misplay.EVEN_MONEY, far_fetched=True)
    place = list(pays).index(row)
    for other_place, (other, odds) in enumerate(pays.items()):
        if other != row:
            far = abs(other_place - place) > 1
            yield paid_at(odds, "wrong-row", Misplay.OTHER_ROW, spec.rows[other], far)
    for other, column in rules.pay_tables.items():
        other_spec = scene.game.tables[other]
        if other == table or row not in column or other_spec.rows[row] != spec.rows[row]:
            continue
        if table == BAD_BEAT and other == wager.key:
            yield paid_at(column[row], "winning-column", Misplay.WINNING_COLUMN)
        else:
            far = other_spec.wager != wager.key
            yield paid_at(column[row], "wrong-column", Misplay.OTHER_COLUMN, other_spec.name, far)
    if pays[row] == Fraction(3, 2):
        yield from _three_to_two(result)


def _one_row_throughout(scene: Scene) -> Iterator[Belief]:
    """The row above or below the hand's, read right across the pay-table card."""
    rules, category = scene.rules, scene.situation.category
    paid = [
        (result, rules.pay_tables[result.table])
        for result in scene.seat.wagers.values()
        if result.table and result.row == category.key
    ]
    for other in Category:
        if abs(other - category) != 1:
            continue
        nets = {
            result.wager.key: rules.pay(result.stake, pays[other.key])
            for result, pays in paid
            if other.key in pays
        }
        if len(scene.changes(nets)) > 1:
            sentence = Misplay.ROW_THROUGHOUT(taken_for=other, hand=category)
            # Where the cards could be taken for that hand, a misreading is likelier.
            yield Belief("wrong-row", sentence, nets, _lesson_for(paid[0][0]), far_fetched=True)


def _three_to_two(result: WagerResult) -> Iterator[Belief]:
    stake, due = result.stake, result.net
    near = [due + sign * slip for slip in _SLIPS for sign in (-1, 1) if slip * 2 < stake]
    unrounded = (stake * 3 // 2, due // 1_00 * 1_00, -(-due // 1_00) * 1_00)
    for net in dict.fromkeys((*near, *unrounded, stake // 2, stake, stake * 2)):
        sentence = Misplay.THREE_TO_TWO(stake=stake, due=due, paid=net)
        yield Belief("three-to-two", sentence, {result.wager.key: net}, "three-to-two")


def _added_stakes(scene: Scene) -> Iterator[Belief]:
    sentence = Misplay.ADDED_STAKE()
    winners = [result for result in scene.seat.wagers.values() if result.outcome is Outcome.WIN]
    for result in winners:
        nets = {result.wager.key: result.net + result.stake}
        # Few would get even money wrong this way and another winner right.
        far_fetched = result.table is None and len(winners) > 1
        yield Belief("added-stake", sentence, nets, _lesson_for(result), far_fetched)
    from_tables = [result for result in winners if result.table]
    for group in (winners, from_tables):
        if len(group) > 1:
            nets = {result.wager.key: result.net + result.stake for result in group}
            yield Belief("added-stake", sentence, nets, _lesson_for(group[-1]))


def _forgotten_side_bets(scene: Scene) -> Iterator[Belief]:
    showdown = scene.seat.showdown
    if showdown is Showdown.WIN:
        return
    folded = showdown is Showdown.FOLD
    cause = "side-bet-on-fold" if folded else "side-bet-on-loss"
    sentence = Misplay.SIDE_BET_ON_FOLD() if folded else Misplay.SIDE_BET_ON_LOSS()
    winners = [
        result
        for result in scene.seat.wagers.values()
        if result.wager.is_side_bet and result.outcome is Outcome.WIN
    ]
    for group in [[result] for result in winners] + ([winners] if len(winners) > 1 else []):
        lesson = side_skill(group[0].wager, "on-fold" if folded else "on-loss")
        own = lesson if lesson in scene.shown else _lesson_for(group[0])
        yield Belief(cause, sentence, {r.wager.key: -r.stake for r in group}, own)
        yield Belief(cause, sentence, {r.wager.key: 0 for r in group}, own)


def _swept_seat(scene: Scene) -> Iterator[Belief]:
    """The player lost, so everything was taken."""
    winners = [result for result in scene.seat.wagers.values() if result.outcome is Outcome.WIN]
    if len(winners) > 1 and winners[0].table == BAD_BEAT:
        sentence = Misplay.SWEPT_SEAT()
        for group in {2: winners[:2], len(winners): winners}.values():
            nets = {result.wager.key: -result.stake for result in group}
            yield Belief("swept-bad-beat", sentence, nets, _lesson_for(winners[0]))


def _false_bad_beats(scene: Scene) -> Iterator[Belief]:
    game, situation = scene.game, scene.situation
    matching = scene.seat.wagers.get(game.matching_bet.key)
    if matching is None or not game.has_bad_beat:
        return
    if matching.table == BAD_BEAT:
        sentence = Misplay.BAD_BEAT_ALONE(
            wager=matching.wager.name, ante=game.ante.name, raised=game.raise_bet.name
        )
        nets = {game.ante.key: 0, game.raise_bet.key: 0}
        yield Belief("false-bad-beat", sentence, nets, _lesson_for(matching))
    elif situation.showdown in (Showdown.TIE, Showdown.FOLD):
        row = situation.category.key
        if odds := scene.rules.pay_tables[BAD_BEAT].get(row):
            sentence = (
                Misplay.BAD_BEAT_ON_FOLD() if scene.seat.seat.folded else Misplay.BAD_BEAT_ON_TIE()
            )
            nets = {matching.wager.key: scene.rules.pay(matching.stake, odds)}
            yield Belief("false-bad-beat", sentence, nets, row_skill("bad-beat", row))


def _other_tables(scene: Scene) -> Iterator[Belief]:
    """Habits carried over from the standard tables, or from another game's."""
    for sentence, tables in _familiar_tables(scene.game):
        nets, lesson = {}, None
        for key, result in scene.seat.wagers.items():
            table, row, skill = _looked_up(scene, result)
            odds = tables.get(table, {}).get(row)
            if odds and (net := scene.rules.pay(result.stake, odds)) != result.net:
                nets[key], lesson = net, skill
        if not nets:
            continue
        yield Belief("other-table", sentence, nets, lesson)
        if len(nets) > 1:
            for key, net in nets.items():
                yield Belief("other-table", sentence, {key: net}, lesson)


def _looked_up(scene: Scene, result: WagerResult) -> tuple[str, str, str | None]:
    """The table and row that would pay a wager if any did, and the skill that says whether."""
    if result.table and result.row:
        return result.table, result.row, _lesson_for(result)
    if result.wager.kind is WagerKind.MATCHING:
        if scene.seat.showdown is Showdown.LOSE:
            return BAD_BEAT, scene.situation.category.key, "strong-loser"
        if scene.seat.showdown is Showdown.WIN:
            return result.wager.key, scene.situation.category.key, "win-off-table"
    return "", "", None


@cache
def _familiar_tables(game: Game) -> list[tuple[Reason, dict[str, PayTable]]]:
    """Each game's standard tables, this game's first, under this game's keys for them."""
    familiar = []
    for other in sorted(GAMES.values(), key=lambda other: other.id != game.id):
        tables = {}
        for key, pays in default_rules(other).pay_tables.items():
            if key == BAD_BEAT:
                tables[key] = pays
            elif wager := game.wager_of(other.wagers[key].kind):
                tables[wager.key] = pays
        source = Misplay.STANDARD_TABLES if other.id == game.id else Misplay.OTHER_GAME
        familiar.append((source(game=other.name), tables))
    return familiar
