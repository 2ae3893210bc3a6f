"""Gold sets: cases with known expectations."""
