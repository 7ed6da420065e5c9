"""The Dramatiq broker, actors, dispatcher and sweeper."""
