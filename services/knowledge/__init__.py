"""Knowledge bases, skills and context files."""
