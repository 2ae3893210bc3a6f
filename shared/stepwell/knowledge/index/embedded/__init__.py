"""The default back end: immutable segment files in S3, listed by a manifest in the table."""
