"""Where code runs, and how its files stay in step with the stored ones."""
