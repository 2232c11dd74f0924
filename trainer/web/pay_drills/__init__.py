"""The one-minute drill of pay tables."""
