"""Faces made of characters, and the bracketed names that chat programs write for theirs."""

from pathlib import Path

from fstseg.fst.grammar import (
    ANY_DIGIT,
    ANY_HAN,
    ANY_LETTER,
    FORCED,
    Class,
    Fst,
    any_of,
    listed,
    literal,
    not_followed_by,
    one_of,
)

EYES = "^^ >< ≧≦ ￣￣ ¯¯ ⊙⊙ ∩∩ ◕◕ ╯╰ ╥╥ ┬┬ →→ ←← ··"
PLAIN_EYES = "tt oo -- == ** @@ ;; ++"  # These make a face only around an underscore.


def grammar() -> Class:
    """[流泪], ^_^, (≧▽≦), :-)."""
    named = literal("[") + listed(Path(__file__).with_name("emoticons.tsv")) + literal("]")
    face = faces(EYES, "_▽▿∀ω﹏ε□△‿ーo") | faces(PLAIN_EYES, "_﹏") | faces("^^", "-.") | "^^"
    framed = one_of("(（") + (face | "*" + face + "*") + one_of(")）")
    sideways = any_of(":-)", ":-(", ";-)", ":)", ":(") + not_followed_by(
        ANY_HAN, ANY_LETTER, ANY_DIGIT
    )
    return Class(named | face | framed | sideways, FORCED, entity=False)


def faces(eyes: str, mouths: str) -> Fst:
    return any_of(*(mouth.join(pair) for pair in eyes.split() for mouth in mouths))
