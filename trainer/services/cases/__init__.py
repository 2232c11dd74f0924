"""Cases, from their opening to the check of their chain."""
