"""Loading a project file."""
