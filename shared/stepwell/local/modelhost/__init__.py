"""A model provider for one machine: chat, embeddings, rerank and OCR over the providers' HTTP."""
