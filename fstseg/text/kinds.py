"""The kinds of tokens, and the tags that dictionaries and corpora give to names."""

NAME_KINDS = ("person", "place", "organization")
FIXED_KINDS = ("word", "unknown", "user", "space", "punctuation", *NAME_KINDS)  # In every model.

# Those in lower case are jieba's and Peking University's. In capitals they may mean other things:
# to the Chinese Treebank, NR is any proper noun, and NT a time.
KIND_OF_TAG = {
    **dict.fromkeys(["person", "PER", "PERSON", "NAME", "nr", "nrt", "nrfg"], "person"),
    **dict.fromkeys(["place", "LOC", "LOCATION", "GPE", "ns"], "place"),
    **dict.fromkeys(["organization", "ORG", "ORGANIZATION", "nt"], "organization"),
}
PROPER_NOUN_TAGS = frozenset([*KIND_OF_TAG, "nz"])
