"""What `init` wrote, and what to do next."""

import shlex
from pathlib import Path

from cli.output import out


def show_starter(folder: Path, written: list[Path]) -> None:
    for path in written:
        out.say(f"Wrote {path}")
    out.say("\nThe agent in them is made up. Name your model in redraft.yaml, then run:")
    if folder != Path():
        out.say((f"  cd {shlex.quote(str(folder))}", "bold"))
    out.say(("  export OPENAI_API_KEY=...", "bold"), ("  # or your provider's variable", "dim"))
    out.say(("  redraft apply --publish\n  redraft improve support", "bold"))
