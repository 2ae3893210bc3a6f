"""Builds everything from settings, with one builder for each Lambda."""
