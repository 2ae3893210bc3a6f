"""A task as one trace. It is worked out from the checkpoints and events, and never stored."""
