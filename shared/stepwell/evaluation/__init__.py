"""How good each answer was: trajectories, scores, feedback, gold sets and their runs."""
