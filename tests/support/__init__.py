"""What the tests share: the app under test, hands in notation, and an independent oracle."""
