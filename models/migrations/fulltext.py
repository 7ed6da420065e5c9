"""The part of the initial migration that no table class can describe."""

from alembic import op

_STATEMENTS = {
    "sqlite": (
        "CREATE VIRTUAL TABLE chunk_words USING "
        "fts5(words, detail=none, columnsize=0, tokenize=\"ascii tokenchars '_'\")",
        "CREATE TRIGGER chunk_words_delete AFTER DELETE ON chunk "
        "BEGIN DELETE FROM chunk_words WHERE rowid = old.id; END",
    ),
    "postgresql": (
        "CREATE TABLE chunk_words "
        "(id integer PRIMARY KEY REFERENCES chunk ON DELETE CASCADE, words tsvector NOT NULL)",
        "CREATE INDEX chunk_words_index ON chunk_words USING gin (words)",
    ),
}


def create_fulltext_index() -> None:
    for statement in _STATEMENTS[op.get_bind().dialect.name]:
        op.execute(statement)
