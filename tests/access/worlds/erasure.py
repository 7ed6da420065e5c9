"""A person to preview, export and erase."""


def seed(side):
    for name in ("erasurePreview", "personExport", "personErase"):
        side.example(name, endUser="nobody")
    side.example("retentionSet", days=30)
