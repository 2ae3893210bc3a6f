"""The tools that work on a conversation's files and sandbox."""
