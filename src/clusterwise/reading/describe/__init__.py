"""Each column gets a role for a positive reason: a known layout, a word in its heading, or the user's say."""
