"""The full-text index of passages: FTS5 on SQLite, and a tsvector table on PostgreSQL.

Both hold words that are already stemmed, so that both find the same.
"""

from collections.abc import Iterable
from typing import Any

import sqlalchemy as sa

TABLE = "chunk_words"

_ADD = {
    "sqlite": "INSERT INTO chunk_words (rowid, words) VALUES (:id, :words)",
    "postgresql": "INSERT INTO chunk_words VALUES (:id, "
    "array_to_tsvector(string_to_array(:words, ' ')))",
}
_FIND = {
    "sqlite": "SELECT group_concat(rowid) FROM chunk_words "
    "WHERE chunk_words MATCH :word || ' AND ' || :scope",
    "postgresql": "SELECT string_agg(id::text, ',') FROM chunk_words "
    "WHERE words @@ CAST(:word || ' & ' || :scope AS tsquery)",
}
_QUOTE = {"sqlite": '"', "postgresql": "'"}


def add(connection: sa.Connection, base_id: str, words: Iterable[tuple[Any, list[str]]]) -> None:
    """Index the words of each passage. The base's id is one of them, and narrows each search."""
    rows = [{"id": key, "words": " ".join([base_id, *each])} for key, each in words]
    if rows:
        connection.execute(sa.text(_ADD[connection.dialect.name]), rows)


def holding(connection: sa.Connection, base_id: str, word: str) -> str:
    """The ids of the passages that hold a word, joined by commas."""
    quote = _QUOTE[connection.dialect.name]
    quoted = {
        name: quote + text.replace(quote, quote * 2) + quote
        for name, text in (("word", word), ("scope", base_id))
    }
    return connection.execute(sa.text(_FIND[connection.dialect.name]), quoted).scalar() or ""


def copy(source: sa.Connection, target: sa.Connection) -> None:
    """From SQLite to PostgreSQL, where new passages then get ids above those that were used."""
    stored = source.exec_driver_sql("SELECT rowid AS id, words FROM chunk_words").mappings()
    for batch in stored.partitions(2000):
        target.execute(sa.text(_ADD["postgresql"]), [dict(row) for row in batch])
    used = source.exec_driver_sql("SELECT seq FROM sqlite_sequence WHERE name = 'chunk'").scalar()
    if used:
        target.exec_driver_sql("SELECT setval(pg_get_serial_sequence('chunk', 'id'), %s)", (used,))
