"""Stored catalogs: who may use them, their rows and files, and the work that is queued."""
