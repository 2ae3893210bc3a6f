"""Skills in the open SKILL.md format."""
