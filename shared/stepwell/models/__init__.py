"""The gateway to language models: roles, adapters, fallback and prices."""
