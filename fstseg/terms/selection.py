"""Which tokens an index or a bag of words keeps."""

from fstseg.annotate.tokens import Token


def is_term(token: Token) -> bool:
    """It has a letter or a digit of any script, or is a user word or an emoji."""
    return any(map(str.isalnum, token.text)) or token.kind in ("user", "emoji")
