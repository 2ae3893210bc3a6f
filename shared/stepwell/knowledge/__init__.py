"""Collections of documents, and finding the right passage in them."""
