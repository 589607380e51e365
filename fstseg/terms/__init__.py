"""Terms for a search index."""
