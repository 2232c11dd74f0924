"""Keeping the floor record, reading it, and following its mispays into practice."""
