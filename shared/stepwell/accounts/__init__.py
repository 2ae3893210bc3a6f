"""Users, their keys, what they may touch and what they may spend."""
