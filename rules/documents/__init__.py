"""From a document's bytes to its text, its passages and their keywords."""
