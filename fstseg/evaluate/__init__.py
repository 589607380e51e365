"""Scores of a segmentation, its tags and names, or a lattice, against a gold text."""

from fstseg.evaluate.words import Score, TextsDiffer, score

__all__ = ["Score", "TextsDiffer", "score"]
