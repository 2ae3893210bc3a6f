"""The worker's side of a task: Think, Act and Finish."""
