"""Naming a mistake: settle again under each wrong belief, and see which gives the answer."""

from trainer.drills.mistakes.causes import AMBIGUOUS, CAUSES, UNEXPLAINED
from trainer.drills.mistakes.diagnosis import OVER_CAP, Diagnosis, Finding, diagnose, diagnose_net
from trainer.drills.mistakes.mispay import realistic_mispay

__all__ = [
    "AMBIGUOUS",
    "CAUSES",
    "OVER_CAP",
    "UNEXPLAINED",
    "Diagnosis",
    "Finding",
    "diagnose",
    "diagnose_net",
    "realistic_mispay",
]
