"""Stands in for a managed code interpreter. It imports little, to start fast and stay small."""
