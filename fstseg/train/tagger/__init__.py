"""Training the tagger of names."""
