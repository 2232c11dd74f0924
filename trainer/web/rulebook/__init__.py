"""Each game's rules, as a dealer reads them."""
