"""The HTTP face. Routes validate and delegate."""
