"""The pit boss's desk: quick checks, irregularities, hand reviews and the house's own rules."""
