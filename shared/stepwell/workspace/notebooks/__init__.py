"""Notebooks, whose cells run in a kernel in the sandbox."""
