"""Wrong beliefs about the bets, held by a dealer who has read the cards correctly."""

from collections.abc import Iterator
from fractions import Fraction
from functools import cache

from trainer.drills.mistakes.beliefs import Belief, Scene
from trainer.drills.skills.names import row_skill
from trainer.rules import Category, Outcome, Showdown, WagerResult
from trainer.rules.games import BAD_BEAT, GAMES, Game, WagerKind
from trainer.rules.house import default_rules
from trainer.rules.money import dollars, format_odds
from trainer.rules.paytables import PayTable
from trainer.rules.showdown import category_name

# A slip in halving a bet is out by a chip or so.
_SLIPS = (50, 1_00, 2_50, 5_00)
_FAMILIES = {WagerKind.MATCHING: "win", WagerKind.TRIPS: "trips", WagerKind.POCKET: "pocket"}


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
    family = "bad-beat" if result.table == BAD_BEAT else _FAMILIES[result.wager.kind]
    return row_skill(family, result.row)


def _why(result: WagerResult) -> str:
    """The settlement's own reason, as the end of a sentence."""
    return result.reason[0].lower() + result.reason[1:]


def _on_a_push(scene: Scene, result: WagerResult) -> Iterator[Belief]:
    wager, stake = result.wager, result.stake
    tied = scene.seat.showdown is Showdown.TIE
    # An Ante that should have pushed for want of a qualifier has a belief of its own.
    unqualified = wager.kind is WagerKind.ANTE and not tied
    strong = scene.reading.category >= Category.STRAIGHT
    below_the_table = "win-off-table" if strong else "win-below-straight"
    lesson = "tie" if tied else scene.lesson_in("qualifier") if unqualified else below_the_table
    for cause, verb, net in (("paid-push", "paid", stake), ("took-push", "taken", -stake)):
        sentence = f"The {wager.name} bet was wrongly {verb}; {_why(result)}"
        yield Belief(cause, sentence, {wager.key: net}, lesson, far_fetched=unqualified)
    trips = scene.game.wager_of(WagerKind.TRIPS)
    odds = trips and scene.rules.pay_tables[trips.key].get(scene.reading.category.key)
    if trips and odds and wager.kind is WagerKind.MATCHING:
        sentence = f"{wager.name} was paid from the {trips.name} column; {_why(result)}"
        nets = {wager.key: scene.rules.pay(stake, odds)}
        yield Belief("wrong-column", sentence, nets, lesson, far_fetched=tied)


def _on_a_loser(scene: Scene, result: WagerResult) -> Iterator[Belief]:
    wager, rules = result.wager, scene.rules
    sentence = f"The {wager.name} bet was wrongly pushed; {_why(result)}"
    lesson = scene.lesson_in("bad-beats") if wager.kind is WagerKind.MATCHING else None
    yield Belief("left-loser", sentence, {wager.key: 0}, lesson, far_fetched=True)
    if scene.seat.showdown is Showdown.FOLD and wager.key in rules.lost_on_fold:
        live = scene.read_as(scene.reading._replace(showdown=Showdown.LOSE))
        if wager.key in live:
            sentence = f"{wager.name} was paid, but in this house a fold loses it."
            lesson = f"{wager.kind}-lost-on-fold"
            yield Belief("paid-after-fold", sentence, {wager.key: live[wager.key]}, lesson)
    if wager.kind is WagerKind.POCKET and "pocket-ace-ten" in scene.shown:
        first, second = scene.seat.seat.cards
        row = "ace_face_suited" if first.suit is second.suit else "ace_face"
        nets = scene.read_as(scene.reading._replace(pocket_row=row))
        sentence = f"Ace and ten was paid on {wager.name}, but a ten is not a face card."
        yield Belief("ten-as-face", sentence, nets, "pocket-ace-ten")


def _on_a_winner(scene: Scene, result: WagerResult) -> Iterator[Belief]:
    wager, lesson = result.wager, _lesson_for(result)
    for verb, net in (("taken", -result.stake), ("pushed", 0)):
        sentence = f"The {wager.name} bet was wrongly {verb}; {_why(result)}"
        if result.table == BAD_BEAT:
            yield Belief("swept-bad-beat", sentence, {wager.key: net}, lesson)
        else:
            far_fetched = result.table is None or scene.seat.showdown is not Showdown.WIN
            yield Belief("missed-winner", sentence, {wager.key: net}, lesson, far_fetched)
    if wager.kind is WagerKind.RAISE:
        ante = scene.game.ante
        sentence = (
            f"The {wager.name} was paid the amount of the {ante.name}, "
            f"but all {dollars(result.stake)} of it wins even money."
        )
        yield Belief("underpaid-raise", sentence, {wager.key: scene.seat.seat.bets[ante.key]})


def _in_the_table(scene: Scene, result: WagerResult, table: str, row: str) -> Iterator[Belief]:
    rules, wager, lesson = scene.rules, result.wager, _lesson_for(result)
    spec, pays = scene.game.tables[table], rules.pay_tables[table]
    truth = f"{spec.name} pays {format_odds(pays[row])} for {spec.rows[row]}"

    def paid_at(odds: Fraction, cause: str, source: str, far_fetched: bool = False) -> Belief:
        sentence = f"{wager.name} was paid {format_odds(odds)}, {source}, but {truth}."
        nets = {wager.key: rules.pay(result.stake, odds)}
        return Belief(cause, sentence, nets, lesson, far_fetched)

    if 1 not in pays.values():
        yield paid_at(Fraction(1), "wrong-column", "like the Ante", far_fetched=True)
    place = list(pays).index(row)
    for other_place, (other, odds) in enumerate(pays.items()):
        if other != row:
            source = f"the row for {spec.rows[other]}"
            yield paid_at(odds, "wrong-row", source, abs(other_place - place) > 1)
    for other, column in rules.pay_tables.items():
        other_spec = scene.game.tables[other]
        if other == table or row not in column or other_spec.rows[row] != spec.rows[row]:
            continue
        if table == BAD_BEAT and other == wager.key:
            yield paid_at(column[row], "winning-column", "as if the hand had won")
        else:
            source, same_bet = f"from the {other_spec.name} column", other_spec.wager == wager.key
            yield paid_at(column[row], "wrong-column", source, far_fetched=not same_bet)
    if pays[row] == Fraction(3, 2):
        yield from _three_to_two(result)


def _one_row_throughout(scene: Scene) -> Iterator[Belief]:
    """The row above or below the hand's, read right across the pay-table card."""
    rules, category = scene.rules, scene.reading.category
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
            sentence = (
                f"The pays are from the row for {category_name(other)}, "
                f"but the player has {category_name(category)}."
            )
            # Where the cards could be taken for that hand, a misreading is likelier.
            yield Belief("wrong-row", sentence, nets, _lesson_for(paid[0][0]), far_fetched=True)


def _three_to_two(result: WagerResult) -> Iterator[Belief]:
    stake, due = result.stake, result.net
    near = [due + sign * slip for slip in _SLIPS for sign in (-1, 1) if slip * 2 < stake]
    unrounded = (stake * 3 // 2, due // 1_00 * 1_00, -(-due // 1_00) * 1_00)
    for net in dict.fromkeys((*near, *unrounded, stake // 2, stake, stake * 2)):
        sentence = (
            f"3 to 2 on {dollars(stake)} is the bet and half again, which pays {dollars(due)}, "
            f"not {dollars(net)}."
        )
        yield Belief("three-to-two", sentence, {result.wager.key: net}, "three-to-two")


def _added_stakes(scene: Scene) -> Iterator[Belief]:
    sentence = "The stake was counted into the pay, but a winner keeps the stake beside it."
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
    when = "even after a fold" if folded else "whoever wins the hand"
    sentence = f"A winning side bet was not paid: it goes by the player's cards alone, {when}."
    winners = [
        result
        for result in scene.seat.wagers.values()
        if result.wager.is_side_bet and result.outcome is Outcome.WIN
    ]
    for group in [[result] for result in winners] + ([winners] if len(winners) > 1 else []):
        lesson = f"{group[0].wager.kind}-on-{'fold' if folded else 'loss'}"
        own = lesson if lesson in scene.shown else _lesson_for(group[0])
        yield Belief(cause, sentence, {r.wager.key: -r.stake for r in group}, own)
        yield Belief(cause, sentence, {r.wager.key: 0 for r in group}, own)


def _swept_seat(scene: Scene) -> Iterator[Belief]:
    """The player lost, so everything was taken."""
    winners = [result for result in scene.seat.wagers.values() if result.outcome is Outcome.WIN]
    if len(winners) > 1 and winners[0].table == BAD_BEAT:
        sentence = "The whole seat was swept, but a bad beat and a winning side bet are both paid."
        for group in {2: winners[:2], len(winners): winners}.values():
            nets = {result.wager.key: -result.stake for result in group}
            yield Belief("swept-bad-beat", sentence, nets, _lesson_for(winners[0]))


def _false_bad_beats(scene: Scene) -> Iterator[Belief]:
    game, reading = scene.game, scene.reading
    matching = scene.seat.wagers.get(game.matching_bet.key)
    if matching is None or not game.has_bad_beat:
        return
    if matching.table == BAD_BEAT:
        sentence = (
            f"A bad beat pays {matching.wager.name} alone: the {game.ante.name} and "
            f"{game.raise_bet.name} are settled as on any other loss."
        )
        nets = {game.ante.key: 0, game.raise_bet.key: 0}
        yield Belief("false-bad-beat", sentence, nets, _lesson_for(matching))
    elif reading.showdown in (Showdown.TIE, Showdown.FOLD):
        row = reading.category.key
        if odds := scene.rules.pay_tables[BAD_BEAT].get(row):
            sentence = f"A bad beat was paid, but a {reading.showdown} is no bad beat."
            nets = {matching.wager.key: scene.rules.pay(matching.stake, odds)}
            yield Belief("false-bad-beat", sentence, nets, row_skill("bad-beat", row))


def _other_tables(scene: Scene) -> Iterator[Belief]:
    """Habits carried over from the standard tables, or from another game's."""
    for source, tables in _familiar_tables(scene.game):
        nets, lesson = {}, None
        for key, result in scene.seat.wagers.items():
            table, row, skill = _looked_up(scene, result)
            odds = tables.get(table, {}).get(row)
            if odds and (net := scene.rules.pay(result.stake, odds)) != result.net:
                nets[key], lesson = net, skill
        if not nets:
            continue
        sentence = f"The pay is that of {source}, not of the tables in force here."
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
            return BAD_BEAT, scene.reading.category.key, "strong-loser"
        if scene.seat.showdown is Showdown.WIN:
            return result.wager.key, scene.reading.category.key, "win-off-table"
    return "", "", None


@cache
def _familiar_tables(game: Game) -> list[tuple[str, dict[str, PayTable]]]:
    """Each game's standard tables, this game's first, under this game's keys for them."""
    familiar = []
    for other in sorted(GAMES.values(), key=lambda other: other != game):
        tables = {}
        for key, pays in default_rules(other).pay_tables.items():
            if key == BAD_BEAT:
                tables[key] = pays
            elif wager := game.wager_of(other.wagers[key].kind):
                tables[wager.key] = pays
        familiar.append(("the game's standard tables" if other == game else other.name, tables))
    return familiar
