"""Getting a test visitor to a hand."""


def choose(site, visitor, game="heads-up", **options):
    """Start a session from the page of choices."""
    row = site.db.one("SELECT min(id) FROM rule_sets WHERE game = ?", [game])
    return visitor.get("/practice/choose").submit("Deal", rule_set=str(row[0]), **options)


def enter(visitor, board, dealer, cards, button="Quiz me", game="heads-up", **seat):
    fields = {"cards": cards, "ante": "10", "decision": "1", **seat}
    named = {f"seats-0-{name}": value for name, value in fields.items()}
    return visitor.get("/scenarios").submit(button, named, game=game, board=board, dealer=dealer)


def scored(site):
    return site.db.all("SELECT * FROM attempts WHERE answered_at IS NOT NULL ORDER BY id")
