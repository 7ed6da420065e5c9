"""Each module's `app` holds commands. They import the application on use, for a quick start."""
