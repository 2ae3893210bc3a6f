"""Conversations, and the engine that runs each turn as a durable task."""
