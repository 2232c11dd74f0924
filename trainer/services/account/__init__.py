"""Signing in to an account, and its password."""
