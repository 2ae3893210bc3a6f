"""Checks an answer's `[n]` marks against the passages that the model was shown."""
