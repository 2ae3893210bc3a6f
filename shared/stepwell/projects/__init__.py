"""Projects: members, instructions, shared collections and conversations, and a board."""
