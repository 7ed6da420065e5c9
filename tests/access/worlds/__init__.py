"""What the walk of the schema finds in the database: one module for each area, found by itself.

A module has `seed(side)`, which is called twice with a `tests.access.world.Side`: for what the
organisation shares, and for what is then made private. It makes one of each of the area's types,
the same on both sides, with text from `side.text` or `side.talk`. It may also have:

NEEDS   the modules that must be seeded first
OPEN    root fields that any member may use whatever their role
VARIES  keys whose value may change for a member when something private is added
"""
