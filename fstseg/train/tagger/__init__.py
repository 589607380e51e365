"""Training the token taggers: of names, and of parts of speech."""
