"""The Floor page, and adding reviews to it."""
