"""From what the model wrote to a `Document`."""
