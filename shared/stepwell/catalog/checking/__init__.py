"""Holds the names and figures of an answer against the rows. It calls no model."""
