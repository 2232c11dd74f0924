"""Cases as they are stored: the chain of entries, its index, and the texts kept beside it."""
