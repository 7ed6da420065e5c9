"""Which project file a command means."""

from pathlib import Path

from rules.errors import invalid

NAME = "redraft.yaml"


def project_file(given: Path) -> Path:
    """A folder stands for its redraft.yaml. A refusal names a project file that is near."""
    file = given / NAME if given.is_dir() else given
    if file.exists():
        return file
    if near := _near(file):
        raise invalid(f"{file} does not exist. Did you mean {near}? Name it after the command.")
    raise invalid(f"{file} does not exist. `redraft init` writes a project to start from.")


def _near(file: Path) -> Path | None:
    folder = file.parent
    above = (parent / NAME for parent in folder.absolute().parents)
    places = [folder / NAME, folder / "redraft.yml", *sorted(folder.glob(f"*/{NAME}")), *above]
    return next((place for place in places if place.is_file()), None)
