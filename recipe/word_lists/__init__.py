"""The lists beside the lexicon: established terms, and how common words are used."""
