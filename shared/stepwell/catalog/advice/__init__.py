"""A catalog in a turn: the intent, the tools, the cards and the check of the answer."""
