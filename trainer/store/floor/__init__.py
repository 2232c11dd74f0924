"""The floor record's tables."""
