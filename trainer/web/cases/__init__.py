"""The records of disputed hands."""
