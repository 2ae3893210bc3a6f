"""What is stored: collections, documents, their revisions, and the queue of work on them."""
