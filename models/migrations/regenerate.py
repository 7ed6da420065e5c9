"""Writes the initial migration anew from the tables. `make migration` runs this."""

import shutil
import tempfile
from pathlib import Path

from alembic import command

from models.engine import connect
from models.migrate import FOLDER, alembic_config


def regenerate() -> None:
    with (
        tempfile.TemporaryDirectory() as scratch,
        connect("sqlite:///" + scratch + "/db").connect() as connection,
    ):
        config = alembic_config(connection)
        config.set_main_option("path_separator", "newline")
        config.set_main_option("version_locations", scratch)
        command.revision(config, "Initial tables", autogenerate=True, rev_id="0001")
        shutil.copy(next(Path(scratch).glob("0001_*.py")), FOLDER / "versions")


if __name__ == "__main__":
    regenerate()
