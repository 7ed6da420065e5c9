"""The pool of child processes that `eval run --jobs` answers cases in."""
