"""A table in memory: read from a file, typed, merged and queried. Nothing here does I/O."""
