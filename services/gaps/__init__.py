"""Knowledge gaps: their topics, and drafts of the documents that would fill them."""
