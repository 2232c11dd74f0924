"""Flat out, answering a hand and getting the next, against the same app with no game in it."""

import shutil
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from tests.benchmarks.dealer import Dealer
from tests.benchmarks.history import house_with, username
from tests.benchmarks.measure import Figure
from tests.support.server import serving

HANDS, TURNS = 50, 5
# Dealers with a history, whose records the scheduler has to read, and no hand referred to them.
PLACES = (0, 1, 2, 4)


def rate(dealers):
    start = time.perf_counter()
    with ThreadPoolExecutor(len(dealers)) as pool:
        list(pool.map(lambda dealer: [dealer.answer_and_go_on() for _ in range(HANDS)], dealers))
    return len(dealers) * HANDS / (time.perf_counter() - start)


def run():
    with TemporaryDirectory() as folder:
        data = [shutil.copytree(house_with(3200, 16), Path(folder, name)) for name in "ab"]
        stripped = [sys.executable, "-m", "tests.benchmarks.baseline"]
        with serving(data[0]) as real, serving(data[1], stripped) as baseline:
            sides = [[Dealer(one.port, username(n)) for n in PLACES] for one in (real, baseline)]
            # In turns, so that a busy moment on the machine falls on both. The first warms up.
            rates = [[rate(side) for side in sides] for _ in range(TURNS + 1)][1:]
    ours, theirs = (median(side) for side in zip(*rates, strict=True))
    yield Figure("the app", ours, "hands a second")
    yield Figure("the baseline", theirs, "hands a second")
    yield Figure("the app against the baseline", 100 * ours / theirs, "%", at_least=60)
