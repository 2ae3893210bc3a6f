"""What a user has said that they want, kept for a while to fill what they leave unsaid."""
