"""What each wager does once the cards have been read: the main bets, and the side bets."""
