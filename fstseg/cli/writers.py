"""The records of `fstseg segment`, one for each line in: text, JSON Lines and CoNLL-U."""

import json
import re
from collections.abc import Callable, Iterator
from itertools import count, repeat

from fstseg.annotate.tokens import Token, entities_among
from fstseg.errors import FstsegError
from fstseg.segmenter import Segmenter

Writer = Callable[[int, str], str]
Pieces = tuple[str, ...]

DIGITS = 4  # Of a probability.
_REMEMBERED = 1 << 16  # Tokens.
_WHITESPACE = re.compile(r"\s")
_LINE_ENDS = re.compile("[\n\v\f\r\x1c-\x1e\x85\u2028\u2029]")  # To one reader or another.
_encode = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"), check_circular=False).encode
_UPOS = {"punctuation": "PUNCT", "person": "PROPN", "place": "PROPN", "organization": "PROPN"}
_MISC_ESCAPES = str.maketrans({"|": r"\p", "\\": "\\\\"})


def record_writer(
    segmenter: Segmenter,
    format: str,
    *,
    search: bool = False,
    nbest: int | None = None,
    confidence: bool = False,
) -> Writer:
    """A function from a line's number and text to its record, which ends in LF."""
    if search and (nbest or confidence):
        raise FstsegError("--search gives terms, not paths; leave out --nbest and --confidence")
    if format == "conllu" and (search or nbest):
        raise FstsegError("conllu holds one segmentation; for --search or --nbest use jsonl")
    if format == "text" and confidence:
        raise FstsegError("text has no room for --confidence; add --format jsonl or conllu")

    pieces_of = _remembering(_conllu_pieces if format == "conllu" else _json_pieces)

    def objects_of(tokens: list[Token]) -> list[str]:
        return [
            f'{head},"start":{token.start},"end":{token.end},{tail}'
            for token, (head, tail) in zip(tokens, pieces_of(tokens), strict=True)
        ]

    def tokens_of(line: str) -> list[Token]:
        tokens = segmenter.tokenize_for_search(line) if search else segmenter.tokenize(line)
        return [token for token in tokens if token.kind != "space"]

    def confidences_of(line: str) -> list[float]:
        return [round(posterior, DIGITS) for posterior in segmenter.lattice(line).confidences()]

    def text(_number: int, line: str) -> str:
        if nbest:
            paths = [path.words for path in segmenter.lattice(line).nbest(nbest)]
        else:
            paths = [[token.text for token in tokens_of(line)]]
        return "\t".join(" ".join(map(_unspaced, words)) for words in paths) + "\n"

    def jsonl(_number: int, line: str) -> str:
        tokens = tokens_of(line)
        objects = objects_of(tokens)
        if confidence:
            pairs = zip(objects, confidences_of(line), strict=True)
            objects = [f'{each[:-1]},"confidence":{posterior}}}' for each, posterior in pairs]
        record = f'{{"text":{_json(line)},"tokens":[{",".join(objects)}]'
        if not search:
            record += f',"entities":[{",".join(objects_of(entities_of(line, tokens)))}]'
        if nbest:
            paths = [
                {"words": words, "probability": round(probability, DIGITS)}
                for words, probability in segmenter.lattice(line).nbest(nbest)
            ]
            record += f',"nbest":{_json(paths)}'
        return record + "}\n"

    def conllu(number: int, line: str) -> str:
        tokens = tokens_of(line)
        comments = [f"# sent_id = {number}", f"# text = {_LINE_ENDS.sub(' ', line).strip()}"]
        scores = [f"Confidence={p}|" for p in confidences_of(line)] if confidence else repeat("")
        names = _entity_labels(tokens, entities_of(line, tokens))
        rows = (
            f"{index}\t{columns}\t{score}{kind}{name}{parts}{_space_after(line, token)}"
            f"TokenRange={token.start}:{token.end}{value}"
            for index, token, (columns, kind, parts, value), score, name in zip(
                count(1), tokens, pieces_of(tokens), scores, names
            )
        )
        return "\n".join([*comments, *rows, "", ""])

    def entities_of(line: str, tokens: list[Token]) -> list[Token]:
        if segmenter.standard is None and segmenter.user is None:  # Then the tokens tell.
            return entities_among(tokens, segmenter.pipeline.annotator.entity_kinds)
        return segmenter.entities(line)

    return {"text": text, "jsonl": jsonl, "conllu": conllu}[format]


def _remembering(spell: Callable[[Token], Pieces]) -> Callable[[list[Token]], Iterator[Pieces]]:
    """Words recur, so what a record says of a token, offsets aside, is spelled out only once."""
    known: dict[object, Pieces] = {}

    def pieces_of(tokens: list[Token]) -> Iterator[Pieces]:
        if len(known) > _REMEMBERED:
            known.clear()
        for token in tokens:
            place = token.whole and (token.whole.text, token.start - token.whole.start)
            key = token.text, token.kind, token.tag, place, token.value, token.unit
            yield known.get(key) or known.setdefault(key, spell(token))

    return pieces_of


def _parts(token: Token) -> list[str] | None:
    parts = token.parts
    return [part for part in parts if not part.isspace()] if len(parts) > 1 else None


def _json_pieces(token: Token) -> Pieces:
    """A token's object, before and after its offsets."""
    more = {"parts": _parts(token), "lemma": token.lemma, "value": token.value}
    more |= {"unit": token.unit, "tag": token.tag}
    pairs = "".join([f',"{key}":{_json(each)}' for key, each in more.items() if each is not None])
    return f'{{"text":{_json(token.text)}', f'"kind":{_json(token.kind)}{pairs}}}'


def _json(value: object) -> str:
    return _LINE_ENDS.sub(lambda end: f"\\u{ord(end[0]):04x}", _encode(value))


def _unspaced(word: str) -> str:
    """Whitespace inside a word must not read as a boundary."""
    return _WHITESPACE.sub("\xa0", word)


def _conllu_pieces(token: Token) -> Pieces:
    """The columns from FORM to DEPS; and of MISC, the kind, the parts and the value."""
    form, lemma = (_WHITESPACE.sub(" ", text) for text in (token.text, token.lemma or "_"))
    tags = _UPOS.get(token.kind, "_"), _unspaced(token.tag or "_")
    parts = "+".join(part.replace("+", "%2B") for part in _parts(token) or ())
    return (
        "\t".join([form, lemma, *tags, *"____"]),
        f"Kind={_escaped(token.kind)}|",
        f"Parts={_escaped(parts)}|" if parts else "",
        "" if token.value is None else f"|Value={_escaped(str(token.value))}",
    )


def _escaped(text: str) -> str:
    return _unspaced(text.translate(_MISC_ESCAPES))


def _space_after(line: str, token: Token) -> str:
    return "" if line[token.end : token.end + 1].isspace() else "SpaceAfter=No|"


def _entity_labels(tokens: list[Token], entities: list[Token]) -> Iterator[str]:
    """A token is in the first entity that it overlaps, since a standard may cut across one."""
    pending, previous = entities[::-1], None
    for token in tokens:
        while pending and pending[-1].end <= token.start:
            pending.pop()
        entity = pending[-1] if pending and pending[-1].start < token.end else None
        yield f"NE={'I' if entity is previous else 'B'}-{_escaped(entity.kind)}|" if entity else ""
        previous = entity
