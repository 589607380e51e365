"""Terms for a search index, and keywords.

rivals     the terms that an index needs beside the best path, with `pieces`, those of a code
keywords   the keywords of a text, with `phrases`, which finds and weighs the candidates
usage      the IDF and the usual flag of common words
selection  which tokens an index keeps
"""
