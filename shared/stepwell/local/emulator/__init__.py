"""MiniStack, inside a wrapper that makes it private (`guard`) and durable (`table`, `objects`)."""
