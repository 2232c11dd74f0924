"""The demo's cases: one paid, one pending a countersignature, one escalated and two open."""

from datetime import datetime, timedelta

from trainer.pit.cases.case import Outcome
from trainer.pit.checks.check_entry import read_check
from trainer.services.cases import follow_up, rulings
from trainer.services.cases.details import Details, open_case
from trainer.store.connection import Db
from trainer.store.people import Person


def add_cases(db: Db, boss: Person, dealer: Person, now: datetime) -> None:
    def opened(hours_ago: int, claim: str, line: str = "", **seat: object) -> tuple[int, datetime]:
        at = now - timedelta(hours=hours_ago)
        hand = {"game": "heads-up", "line": line, "seats": [{"seat": 3, **seat}]}
        details = Details(
            table="HU-2",
            seat=3,
            dealer_id=dealer.id,
            claim=f"Simulated: {claim}",
            player="Sample Player",
        )
        entry = open_case(db, boss, details, at, check=read_check(hand) if line else None)
        return entry.number, at + timedelta(minutes=4)

    case, at = opened(
        70,
        "my straight lost, and the Odds bet was swept.",
        "2c 3d 4h 5s Jc 6d Th Ad 9s",
        bets={"ante": 10, "raise": 10, "trips_plus": 5},
        paid=-10,
    )
    rulings.rule(db, case, boss, at)
    rulings.record_money(db, case, boss, Outcome.PAID, at)
    follow_up.refer_to_training(db, case, boss, at)

    case, at = opened(
        30,
        "four of a kind was paid as a full house.",
        "Kh 9d Kc 9s Ah Qd 5s 9h 9c",
        bets={"ante": 50, "raise": 150, "trips_plus": 25},
        paid=550,
    )
    rulings.rule(db, case, boss, at)
    follow_up.record_notification(db, case, boss, "Surveillance", at)

    case, at = opened(
        20,
        "Q-K-A-2-3 in hearts is a straight flush.",
        "Kh 9d Qh 9s Ah Qd 5s 2h 3h",
        bets={"ante": 10, "raise": 20, "trips_plus": 5},
        paid=80,
    )
    note = "Simulated: the player asks for the shift manager."
    follow_up.add_note(db, case, boss, note, at, escalate=True)

    opened(
        3,
        "the dealer did not qualify, but took my Ante.",
        "3c 6d 9h Js Kd Ac 7s Qs 4h",
        bets={"ante": 25, "raise": 25},
        paid=-75,
    )
    opened(1, "my cards were mucked before the showdown.")
