"""From a question to numbered passages in the prompt, and from an answer to its citations."""
