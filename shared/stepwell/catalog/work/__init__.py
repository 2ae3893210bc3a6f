"""What the ingest Lambda does for a catalog."""
