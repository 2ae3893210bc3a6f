"""What happened in a turn, and how the instance is doing: traces, rollups and metrics."""
