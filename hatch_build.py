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
        if version == "editable":
            return
        npm, web = shutil.which("npm"), Path(self.root, "web")
        if npm is None:
            raise RuntimeError("Building Redraft from source needs Node.js. Install a wheel instead.")
        if not (web / "graphiql/node_modules").is_dir():
            subprocess.run([npm, "ci", "--no-audit", "--no-fund"], cwd=web / "graphiql", check=True)
        build_data["artifacts"] += [f"/web/graphiql/node_modules/{name}" for name in GRAPHIQL]
