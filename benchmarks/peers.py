"""Installs the peers, each in an environment of its own: `python -m benchmarks.peers`."""

import shutil
import subprocess
import sys
from pathlib import Path

FOLDER = Path(__file__).parent / ".peers"
PYTHON_PEERS = {
    "pydantic-evals": ["pydantic-evals", "pydantic-ai-slim[openai]"],
    "gepa": ["gepa"],
    # Phoenix imports a logging handler that later releases of the SDK no longer have.
    "phoenix": ["arize-phoenix", "opentelemetry-sdk<1.40"],
}
PROMPTFOO = FOLDER / "promptfoo/node_modules/.bin/promptfoo"


def python_of(peer: str) -> Path:
    return FOLDER / peer / "bin/python"


def promptfoo_runs() -> bool:
    if not (PROMPTFOO.exists() and shutil.which("node")):
        return False
    version = subprocess.check_output(["node", "--version"], text=True).lstrip("v").split(".")
    return (int(version[0]), int(version[1])) >= (22, 22)


def install() -> None:
    for peer, packages in PYTHON_PEERS.items():
        if not python_of(peer).exists():
            subprocess.run([sys.executable, "-m", "venv", FOLDER / peer], check=True)
            subprocess.run([python_of(peer), "-m", "pip", "install", "-q", *packages], check=True)
    if not PROMPTFOO.exists():
        (FOLDER / "promptfoo").mkdir(exist_ok=True)
        (FOLDER / "promptfoo/package.json").write_text("{}")
        subprocess.run(["npm", "install", "promptfoo"], cwd=FOLDER / "promptfoo", check=False)
    if not promptfoo_runs():
        print("promptfoo needs Node.js 22.22 or newer, and will be left out.")


if __name__ == "__main__":
    install()
