guard:
  # What these destroy goes with the container anyway.
  exempt:
    "*": [recursive-rm, git-reset-hard, git-clean, git-branch-force-delete, chmod-777]
