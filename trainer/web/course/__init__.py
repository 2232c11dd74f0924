"""The course of each game."""
