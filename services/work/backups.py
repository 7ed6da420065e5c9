"""The embedded store as one ZIP file: its database, its secret key and its reports."""

import shutil
import sqlite3
import tempfile
import zipfile
import zlib
from contextlib import closing, suppress
from pathlib import Path

from rules.errors import conflict, invalid
from services.work.settings import Settings
from services.work.store import Store

DATABASE, KEY, REPORTS = "redraft.db", "secret.key", "reports"


def back_up(store: Store, path: Path) -> None:
    """One consistent moment, also while a server writes. The file appears whole or not at all."""
    if not store.embedded:
        raise invalid("Back PostgreSQL up with pg_dump.")
    if path.exists():
        raise conflict(f"{path} exists already.")
    home = store.settings.home.expanduser()
    with tempfile.TemporaryDirectory(dir=path.parent) as scratch:
        snapshot, packed = Path(scratch, DATABASE), Path(scratch, "backup.zip")
        with store.engine.connect() as connection:
            connection.exec_driver_sql("VACUUM INTO ?", (str(snapshot),))
        packed.touch(0o600)
        with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
            archive.write(snapshot, DATABASE)
            if store.settings.secret_key is None:
                archive.writestr(KEY, store.secret)
            for report in sorted((home / REPORTS).rglob("*.json")):
                with suppress(FileNotFoundError):  # cleaned up meanwhile
                    archive.write(report, report.relative_to(home))
        packed.rename(path)


def restore(settings: Settings, path: Path) -> Path:
    """Into a home without a store, which stays as it was unless the whole backup is sound."""
    home = settings.home.expanduser().absolute()
    if settings.database_url:
        raise invalid("A backup is restored into REDRAFT_HOME. Unset REDRAFT_DATABASE_URL.")
    if in_the_way := [*home.glob(f"{DATABASE}*"), *home.glob(KEY)]:
        raise conflict(f"{in_the_way[0]} exists. Move the old store away, or set REDRAFT_HOME.")
    home.mkdir(0o700, parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=home) as scratch:
        unpacked = Path(scratch)
        _unpack(path, unpacked)
        _require_its_key(settings, unpacked / KEY)
        # Opening it refuses a newer release's store, and migrates an older one.
        Store(settings.model_copy(update={"home": unpacked}), {}).close()
        if (unpacked / REPORTS).exists():
            shutil.copytree(unpacked / REPORTS, home / REPORTS, dirs_exist_ok=True)
        for file in (*unpacked.glob(KEY), unpacked / DATABASE):
            file.chmod(0o600)
            file.rename(home / file.name)
    return home


def _require_its_key(settings: Settings, packed: Path) -> None:
    """With another key, no stored credential could be read."""
    if not packed.exists() and settings.secret_key is None:
        raise invalid("Set REDRAFT_SECRET_KEY as it was when this backup was made.")
    if packed.exists() and settings.secret_key and settings.secret() != packed.read_text():
        raise invalid("This backup holds its own secret key. Unset REDRAFT_SECRET_KEY.")


def _unpack(path: Path, folder: Path) -> None:
    try:
        with zipfile.ZipFile(path) as archive:
            archive.getinfo(DATABASE)
            archive.extractall(folder)
        with closing(sqlite3.connect(folder / DATABASE)) as database:
            database.execute("SELECT 1 FROM alembic_version, organisation")
            (verdict,) = database.execute("PRAGMA quick_check(1)").fetchone()
    except (zipfile.BadZipFile, zlib.error, EOFError, KeyError, sqlite3.DatabaseError):
        verdict = None
    if verdict != "ok":
        raise invalid(f"{path} is not a backup of Redraft, or it is damaged.")
