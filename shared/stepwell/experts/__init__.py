"""Experts, and the skills that they and their users bring to a turn."""
