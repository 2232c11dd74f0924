"""Run every `bench_*` module, or those named: `make bench ARGS="settle audit"`."""

import os
import platform
import sys
from importlib import import_module
from pathlib import Path

available = [path.stem.removeprefix("bench_") for path in Path(__file__).parent.glob("bench_*.py")]
chosen = sys.argv[1:] or sorted(available)
if unknown := set(chosen) - set(available):
    sys.exit(f"No benchmark {', '.join(unknown)}. There are: {', '.join(sorted(available))}.")

print(f"Python {platform.python_version()}, {platform.machine()}, {os.cpu_count()} cores")
missed = 0
for name in chosen:
    module = import_module(f"tests.benchmarks.bench_{name}")
    print(f"\n{name}: {module.__doc__.splitlines()[0]}", flush=True)
    for figure in module.run():
        print(f"  {figure}", flush=True)
        missed += not figure.met
sys.exit(f"\n{missed} target(s) missed." if missed else 0)
