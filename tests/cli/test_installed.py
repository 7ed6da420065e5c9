"""Redraft as users install it: outside the checkout, in an environment of its own."""

import json
import os
import subprocess
import sys

import pytest

from tests import shop
from tests.support import ROOT

UV = ROOT / ".tools/bin/uv"


def run(*command, **options):
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True, **options).stdout


@pytest.mark.installed
@pytest.mark.parametrize("source", ["wheel", "git"])
def test_an_installed_redraft_does_the_main_job(tmp_path, model_server, source):
    package = f"git+{ROOT.as_uri()}"
    if source == "wheel":
        run(UV, "build", "--quiet", "--wheel", "--out-dir", tmp_path, ROOT)
        (package,) = tmp_path.glob("*.whl")
    run(UV, "venv", "--quiet", "--python", sys.executable, tmp_path / "venv")
    run(UV, "pip", "install", "--quiet", "--python", tmp_path / "venv", package, cwd=tmp_path)
    shop.write_project(tmp_path, model_server)
    here = {"cwd": tmp_path, "env": os.environ | {"REDRAFT_HOME": str(tmp_path / "home")}}
    redraft = tmp_path / "venv/bin/redraft"

    run(redraft, "init", "starter", **here)
    run(redraft, "apply", "--publish", **here)
    result = json.loads(run(redraft, "improve", "shop", "--yes", "--json", **here))

    assert result["comparison"]["verdict"] == "BETTER"
    assert not list(tmp_path.glob("venv/lib/*/site-packages/schema"))
