"""`fstseg segment --sample`: segmentations drawn at random, to vary a model's training text."""

import functools
import re
from collections.abc import Callable
from typing import Any, NamedTuple

import click

from fstseg.cli.streaming import Batch
from fstseg.segmenter import LATTICE_BEAM, Segmenter

Command = Callable[..., None]

_WHITESPACE = re.compile(r"[^\S\n]")  # A line has no LF, so that can stand for a boundary.


class Sampling(NamedTuple):
    size: int
    seed: int
    temperature: float

    def converter(self, segmenter: Segmenter, format_: str) -> Callable[[Batch], bytes]:
        """From lines to their records. The seed and a line's number alone decide its draws."""
        import random

        from fstseg.lattice.formats import json_of

        # Heat brings dearer paths into play, so it widens the beam.
        beam = LATTICE_BEAM * min(self.temperature, 2) if self.temperature > 1 else None

        def record(number: int, line: str) -> bytes:
            generator = random.Random(f"{self.seed} {number}")
            lattice = segmenter.lattice(line, beam=beam)
            drawn = lattice.samples(self.size, generator, self.temperature)
            if format_ == "jsonl":
                return json_of({"text": line, "samples": drawn}) + b"\n"
            rows = (_WHITESPACE.sub("\xa0", "\n".join(words)) for words in drawn)
            return "\t".join(rows).replace("\n", " ").encode() + b"\n"

        record(0, "")  # A bad setting shows here, and is not blamed on the first line.
        return lambda batch: b"".join(batch.each(record))


def sampling_options(command: Command) -> Command:
    """Add the options. The command is passed `sampling`, which is None without `--sample`."""

    @click.option(
        "--sample", type=click.IntRange(1), metavar="N", help="Draw N random segmentations."
    )
    @click.option("--seed", type=int, metavar="S", help="Decides the draws.  [default: 0]")
    @click.option(
        "--temperature",
        type=click.FloatRange(0),
        metavar="T",
        help="Over 1, samples vary more; 0 gives the best.  [default: 1]",
    )
    @functools.wraps(command)
    def wrapper(
        sample: int | None, seed: int | None, temperature: float | None, **given: Any
    ) -> None:
        if sample is None:
            if seed is not None or temperature is not None:
                raise click.UsageError("--seed and --temperature go with --sample.")
            return command(sampling=None, **given)
        if given["format_"] not in ("text", "jsonl"):
            raise click.UsageError("--sample writes --format text or jsonl.")
        if given["search"] or given["nbest"] or given["confidence"]:
            raise click.UsageError("--sample goes without --search, --nbest and --confidence.")
        sampling = Sampling(sample, seed or 0, 1 if temperature is None else temperature)
        return command(sampling=sampling, **given)

    return wrapper
