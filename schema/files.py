"""Files that clients send."""

import strawberry
from strawberry.scalars import Base64

from rules.errors import invalid
from schema.views import field


@strawberry.input(description="A file, given as either `text` or `base64`.")
class FileInput:
    name: str = field("Its name. The ending tells its format.")
    text: str | None = field("The content of a text file.", default=None)
    base64: Base64 | None = field("The content of any file.", default=None)

    def content(self) -> bytes:
        if self.base64 is not None and self.text is None:
            return self.base64
        if self.text is not None and self.base64 is None:
            return self.text.encode(errors="replace")
        raise invalid("Give the file as either text or base64.", "file")
