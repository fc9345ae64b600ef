guard:
  # Build folders. `rm -r` of one asks, where any other is refused.
  scratch: [node_modules, target, build, dist, coverage, .next, .turbo, .venv, __pycache__, .pytest_cache, .mypy_cache, .ruff_cache]
