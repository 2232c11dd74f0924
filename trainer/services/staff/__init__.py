"""People's accounts, and signing in to them."""
