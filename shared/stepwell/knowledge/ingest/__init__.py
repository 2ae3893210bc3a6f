"""The steps of the `ingest` state machine, which make stored files searchable.

`planner` shares a collection's jobs out among lanes, and a `worker` takes one lane. Reading and
embedding run in many lanes at once. All that changes an index runs in one, the writer's.
"""
