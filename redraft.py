"""Starts the command line. A wheel keeps Redraft's packages private, in `_redraft`."""

import sys
from pathlib import Path

_packages = Path(__file__).with_name("_redraft")
if _packages.is_dir():
    sys.path.insert(0, str(_packages))


def main() -> None:
    from cli.app import run

    run()


if __name__ == "__main__":
    main()
