"""Hands that someone enters to practice on."""
