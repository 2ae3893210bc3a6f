"""What is remembered about each user, and is never shown to another."""
