"""Write a model's cascade as OpenFst files. `templates/README.md` says what each of them is."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pynini
import pywrapfst

from fstseg.files.output import open_output
from fstseg.fst import rule_stages, transducers, utf8
from fstseg.fst.arrays import Draft
from fstseg.fst.labels import Labels
from fstseg.fst.user_entries import UserCosts
from fstseg.fst.word_transducer import WordTransducers, spelled_out
from fstseg.model.classes import MARKS
from fstseg.model.model import Model
from fstseg.model.parameters import Parameters
from fstseg.model.scoring import NEVER, TICKS
from fstseg.standard import Standard
from fstseg.user import UserDictionary

TEMPLATES = Path(__file__).with_name("templates")
FOLDERS = {"ngram": "", "full": "full/"}  # Where the W and the G of each method go.
STANDARD = "standard"
NAMES = (
    *("README.md", "segment.sh", "symbols.txt", "utf8.fst", "fold.fst", "W.fst", "G.fst"),
    *("classes.fst", "full/W.fst", "full/G.fst", "output/cut.fst", "output/print.fst", STANDARD),
)


def is_whole(folder: Path) -> bool:
    return all((folder / name).exists() for name in NAMES if name != STANDARD)


def write(
    folder: Path, model: Model, standard: Standard | None, user: UserDictionary | None
) -> None:
    """`model` is the one whose words the standard edits."""
    stale = {*folder.glob(f"{STANDARD}/[0-9][0-9][0-9].fst")}
    stale |= {folder / STANDARD / name for name in ("gates.fst", "lookup.fst", "stages.txt")}
    for name, data in _files(model, standard if standard and standard.rules else None, user):
        (folder / name).parent.mkdir(exist_ok=True)
        with open_output(folder / name) as file:
            file.write(data)
        stale.discard(folder / name)
    for path in stale:
        path.unlink(missing_ok=True)
    script = folder / "segment.sh"
    script.chmod(script.stat().st_mode | 0o111)


def _files(
    model: Model, standard: Standard | None, user: UserDictionary | None
) -> Iterator[tuple[str, bytes]]:
    parameters, rows = model.parameters, list(user.rows()) if user else []
    text = "".join(piece for pieces, *_ in rows for piece in pieces)
    text += rule_stages.characters_of(standard) if standard else ""
    labels = Labels(parameters, text.translate(parameters.folding))
    stages = standard and rule_stages.Stages(standard, labels)
    classes = _class_parser(parameters, labels)  # The last to add to the table.

    def file(name: str, fst: pynini.Fst, layout: str = "vector") -> tuple[str, bytes]:
        fst.arcsort().set_input_symbols(labels.table).set_output_symbols(labels.table)
        written = fst if layout == "vector" else pywrapfst.convert(fst, layout)
        return name, written.write_to_string()

    user_costs = UserCosts(rows, model, labels)
    ends = list(stages.ends if stages else labels.ends.values())
    gates = transducers.gate_acceptor(labels, ends, user_costs.splits)
    yield file("utf8.fst", utf8.reader(labels))
    yield file("fold.fst", transducers.folder(labels, parameters.folding, ends) @ gates)
    yield file("classes.fst", classes)
    yield file("output/cut.fst", utf8.cutter())
    yield file("output/print.fst", utf8.printer())

    words = WordTransducers(parameters, labels)
    for wanted, place in FOLDERS.items():
        # A model that was learned from raw text alone has one set of weights, and no costs in I.
        method = wanted if wanted in model.scorings else next(iter(model.scorings))
        scoring = parameters.scoring(method)
        yield file(f"{place}W.fst", words.to_tokens(scoring, user_costs.entries(method)))
        scale = scoring.ngram_scale / TICKS
        yield file(f"{place}G.fst", transducers.ngram_acceptor(parameters.ngrams, labels, scale))

    if stages:
        yield file("standard/gates.fst", gates)
        # It is read twice for each stage, and this layout loads many times faster.
        yield file("standard/lookup.fst", stages.lookup(words.lexicon), "const")
        listing = ""
        for number, rules in enumerate(stages.groups, 1):
            yield file(f"standard/{number:03}.fst", stages.stage(rules))
            listing += "".join(f"{number:03}\t{rule.source}\n" for rule in rules)
        yield "standard/stages.txt", listing.encode()

    yield "symbols.txt", "".join(f"{name}\t{label}\n" for label, name in labels.table).encode()
    for name in ("README.md", "segment.sh"):
        yield name, (TEMPLATES / name).read_bytes()


def _class_parser(model: Parameters, labels: Labels) -> pynini.Fst:
    """From a folded match of any class to the class's name, and then the match with its marks."""
    draft = Draft()
    finals, final_costs = [], []
    for compiled in model.classes:
        parse = spelled_out(compiled.parse, compiled, labels)
        arcs, states = parse.arcs, draft.states(len(parse.finals))
        inputs = np.where(np.isin(arcs["label"], MARKS), 0, arcs["label"])
        draft.add(0, states[0], 0, labels.add(compiled.name))
        sources, targets = states[arcs["source"]], states[arcs["target"]]
        draft.add(sources, targets, inputs, arcs["label"], arcs["cost"] / TICKS)
        finals += states[parse.finals != NEVER].tolist()
        final_costs += (parse.finals[parse.finals != NEVER] / TICKS).tolist()
    return draft.finished(finals, final_costs)
