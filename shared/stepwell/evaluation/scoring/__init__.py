"""Marks for a trajectory: from rules where rules can decide, and from the judge for the rest."""
