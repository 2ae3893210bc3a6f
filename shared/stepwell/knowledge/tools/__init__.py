"""The tools through which a model searches, lists, reads and reviews documents."""
