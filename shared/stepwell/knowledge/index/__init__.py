"""What makes chunks findable. An index is derived from stored revisions, and can be rebuilt."""
