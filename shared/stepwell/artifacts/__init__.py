"""Reports, decks, workbooks and pages. Each is a versioned file in the conversation's folder."""
