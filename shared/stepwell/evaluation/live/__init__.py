"""What becomes of the tasks that people really asked for."""
