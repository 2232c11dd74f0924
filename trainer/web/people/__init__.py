"""Accounts, rosters and sign-in slips."""
