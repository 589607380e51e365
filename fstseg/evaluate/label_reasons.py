"""Why each token has its part of speech and its name, as lines for `explain`."""

from collections.abc import Iterator

from fstseg.annotate.names import Names
from fstseg.annotate.reasons import Reason, reasons
from fstseg.segmenter import Segmenter
from fstseg.text.kinds import NAME_KINDS

MOST_SHOWN = 3  # Templates.
Row = tuple[str, str, str]  # A word, its label, and why.


def tag_rows(segmenter: Segmenter, text: str) -> Iterator[Row]:
    pipeline = segmenter.pipeline
    annotations = pipeline.annotator.blank(text, pipeline.path(text))
    for reason in reasons(pipeline.annotator.tags(), annotations):
        yield text[reason.start : reason.end], reason.label, _why(reason)


def name_rows(segmenter: Segmenter, text: str) -> Iterator[Row]:
    """The words that are in a name, or nearly are. They are those that `entities` sees."""
    pipeline = segmenter.entity_pipeline
    annotations = pipeline.annotator.blank(text, pipeline.path(text))
    names = [entity for entity in segmenter.entities(text) if entity.kind in NAME_KINDS]
    for stage in pipeline.annotator.stages():
        for reason in reasons(stage, annotations) if isinstance(stage, Names) else ():
            kinds = {n.kind for n in names if n.start < reason.end and reason.start < n.end}
            why = _why(reason)
            if kinds and not any(kind in reason.label for kind in kinds):
                why += f"; but a {min(kinds)}, by its other occurrences or a user's tag"
            elif not kinds and reason.label != "O":
                why += "; but it is an acronym, or gives way to a class or a user's word"
            if kinds or reason.label != "O" or (reason.rival and _margin(reason) < 3):
                yield text[reason.start : reason.end], reason.label, why
        stage(annotations)


def _margin(reason: Reason) -> float:
    return sum(lead for _, lead in reason.leads)


def _why(reason: Reason) -> str:
    if reason.rival is None:
        return "by its kind or a user's tag" if reason.is_given else "usual for it, and in no doubt"
    best = sorted(reason.leads, key=lambda pair: -pair[1])[:MOST_SHOWN]
    shown = ", ".join(f"{name} {lead:+.1f}" for name, lead in best)
    return f"{_margin(reason):+.1f} against {reason.rival}: {shown}"
