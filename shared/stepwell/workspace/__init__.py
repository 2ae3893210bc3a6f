"""The agent's hands: folders of files, a sandbox to run code on them, and notebooks."""
