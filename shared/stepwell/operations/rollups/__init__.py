"""Running totals of live tasks, so that reading them costs the same however many there are."""
