"""Folders of versioned files. They are the truth; a sandbox only holds a copy."""
