"""How each format spells a token, but for what changes from one occurrence to the next."""

import json
import re
from json.encoder import encode_basestring

from fstseg.annotate.tokens import Token

Pieces = tuple[bytes, ...]

_WHITESPACE = re.compile(r"\s")
_LINE_ENDS = re.compile("[\n\v\f\r\x1c-\x1e\x85\u2028\u2029]")  # To one reader or another.
_encode = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"), check_circular=False).encode
_MISC_ESCAPES = str.maketrans({"|": r"\p", "\\": "\\\\"})


def as_json(value: object) -> str:
    """On one line, to any reader."""
    text = encode_basestring(value) if isinstance(value, str) else _encode(value)
    for end in "\x85\u2028\u2029":
        if end in text:
            text = text.replace(end, f"\\u{ord(end):04x}")
    return text


def unspaced(word: str) -> str:
    """Whitespace inside a word must not read as a boundary."""
    return _WHITESPACE.sub("\xa0", word)


def on_one_line(text: str) -> str:
    return _LINE_ENDS.sub(" ", text)


def in_misc(text: str) -> str:
    return unspaced(text.translate(_MISC_ESCAPES))


def tagged(token: Token) -> Pieces:
    return (f"{unspaced(token.text)}/".encode(),)


def tagged_tags(_pos: str, xpos: str) -> bytes:
    return "_".join(xpos.split()).encode()


def json_object(token: Token) -> Pieces:
    """What comes before the token's offsets, and what comes after them."""
    tail = f',"kind":{as_json(token.kind)}'
    more = {"parts": _parts(token), "lemma": token.lemma, "value": token.value}
    more |= {"unit": token.unit, "tag": token.tag}
    for key, each in more.items():
        if each is not None:
            tail += f',"{key}":{as_json(each)}'
    return f'{{"text":{as_json(token.text)},"start":'.encode(), tail.encode()


def json_tags(pos: str, xpos: str) -> bytes:
    return f',"pos":{as_json(pos)},"xpos":{as_json(xpos)}'.encode()


def conllu_row(token: Token) -> Pieces:
    """FORM and LEMMA; and of MISC, the kind, the parts, the user's tag, and the unit and value."""
    form, lemma = (" ".join(text.split()) for text in (token.text, token.lemma or "_"))
    parts = "+".join(part.replace("+", "%2B") for part in _parts(token) or ())
    pieces = (
        f"\t{form}\t{lemma}\t",
        f"Kind={in_misc(token.kind)}|",
        f"Parts={in_misc(parts)}|" if parts else "",
        f"Tag={in_misc(token.tag)}|" if token.tag else "",
        (f"|Unit={in_misc(token.unit)}" if token.unit else "")
        + ("\n" if token.value is None else f"|Value={in_misc(str(token.value))}\n"),
    )
    return tuple(piece.encode() for piece in pieces)


def conllu_tags(pos: str, xpos: str) -> bytes:
    return f"{pos}\t{'_'.join(xpos.split())}".encode()


def _parts(token: Token) -> list[str] | None:
    parts = token.parts
    return [part for part in parts if not part.isspace()] if len(parts) > 1 else None
