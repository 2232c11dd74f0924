"""A payout trainer and settlement assistant for casino hold'em table games."""
