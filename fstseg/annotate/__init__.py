"""What the words of a path are. An `Annotator` runs these stages over it, in order:

names        persons, places and organizations
matches      the classes' matches, of one word or several
user_names   the names that the user's tags give

Each writes to the path's `Annotations`. A `Token` reads them, and asks `structure` for its parts,
lemma and value. A new stage subclasses `Stage`, and joins the list in `Annotator.of`.

Parts of speech, in `tags`, need none of those. `names` and `tags` are two uses of one `tagger`,
which sees each word as a profile (`profiles`, `word_classes`) through its `templates`.
"""
