"""Builds the browser's files into the wheel, so that installing it needs no Node.js."""

import shutil
import subprocess
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

GRAPHIQL = (
    "graphiql/graphiql.min.js",
    "graphiql/graphiql.min.css",
    "graphql-ws/umd/graphql-ws.min.js",
    "react/umd/react.production.min.js",
    "react-dom/umd/react-dom.production.min.js",
)


class BrowserFiles(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        """Without Node.js, as in the image's last stage, they must have been built before."""
        if version == "editable":
            return
        web = Path(self.root, "web")
        if npm := shutil.which("npm"):
            _build(npm, web)
        elif not (web / "console/dist").is_dir():
            raise RuntimeError("Building Redraft needs Node.js. Without it, install a wheel.")
        build_data["artifacts"] += [f"/web/graphiql/node_modules/{name}" for name in GRAPHIQL]
        build_data["artifacts"].append("/web/console/dist")


def _build(npm: str, web: Path) -> None:
    for folder in (web / "graphiql", web / "console"):
        if not (folder / "node_modules").is_dir():
            subprocess.run([npm, "ci", "--no-audit", "--no-fund"], cwd=folder, check=True)
    subprocess.run([npm, "run", "build"], cwd=web / "console", check=True)
