"""Whether Redraft improves agents as much as GEPA does. See docs/improvement-benchmark.md."""
