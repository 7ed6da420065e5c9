"""Runs every benchmark in this folder, one after another. Exits with 1 if a target is missed."""

import argparse
import json
import subprocess
import sys
from pathlib import Path

FOLDER = Path(__file__).parent


def _benchmarks() -> list[str]:
    """The modules with a `main` that takes `--json`. Some of the rest need a peer's libraries."""
    sources = {path.stem: path.read_text() for path in sorted(FOLDER.glob("[!_]*.py"))}
    return [n for n, text in sources.items() if "def main(" in text and 'ment("--json"' in text]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help=f"only these of: {', '.join(_benchmarks())}")
    parser.add_argument("--json", action="store_true")
    options = parser.parse_args()
    reports, failed = {}, False
    for name in options.names or _benchmarks():
        print(f"\n## {name}\n", file=sys.stderr if options.json else sys.stdout, flush=True)
        command = [sys.executable, "-m", f"benchmarks.{name}", *["--json"] * options.json]
        ended = subprocess.run(
            command, cwd=FOLDER.parent, stdout=subprocess.PIPE if options.json else None
        )
        reports[name] = json.loads(ended.stdout) if ended.stdout else None
        failed |= ended.returncode != 0
    if options.json:
        print(json.dumps(reports, indent=2))
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
