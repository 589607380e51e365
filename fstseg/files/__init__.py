"""The readers and writers of users' files: text, dictionaries, corpora and n-gram models."""
