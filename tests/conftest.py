from hypothesis import settings

pytest_plugins = ["tests.scripted.fixtures"]

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, max_examples=100
)
settings.load_profile("seeded")
