"""The pit boss's quick check."""
