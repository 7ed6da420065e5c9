"""Evidence, requests to the improver, suggestions and their checks."""
