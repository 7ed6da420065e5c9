"""Made-up data. Each module has `seed(world)`, and may have an `ORDER` other than 50."""
