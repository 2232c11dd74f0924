"""Accounts, rosters and sign-in slips."""

# The roster's pages join the blueprint of `views`.
from trainer.web.people import rosters as rosters
