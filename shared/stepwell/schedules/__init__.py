"""Prompts that run by the clock, and the inbox and webhook that their outcomes reach."""
