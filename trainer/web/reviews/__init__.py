"""Hand reviews from surveillance."""
