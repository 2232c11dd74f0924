"""Which browser the tests drive, and on what screens."""

import os
import shutil

_NAMED = os.environ.get("CHROMIUM")
# The headless shell comes first because it starts pages faster.
_USUAL = ["chromium-headless-shell", "chromium", "chromium-browser", "google-chrome"]
_CANDIDATES = [_NAMED] if _NAMED else _USUAL
CHROMIUM = next(filter(None, map(shutil.which, _CANDIDATES)), None)
REQUIRED = bool(os.environ.get("CI"))
NO_BROWSER = "The browser tests were left out: install Chromium, or name it in CHROMIUM."
FLAGS = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]

SCREENS = {
    "phone": {"viewport": {"width": 360, "height": 640}, "has_touch": True, "is_mobile": True},
    "tablet": {"viewport": {"width": 820, "height": 1180}, "has_touch": True, "is_mobile": True},
    "desktop": {"viewport": {"width": 1280, "height": 800}},
}
