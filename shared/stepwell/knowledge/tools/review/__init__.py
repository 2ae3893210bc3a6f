"""review_documents: one question, put to every document."""
