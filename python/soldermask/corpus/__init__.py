"""Every attempt at a board, kept so that a new board can start from the nearest one that passed."""

from soldermask.corpus.entry import Entry, entry_of
from soldermask.corpus.store import Corpus, Frozen

__all__ = ["Corpus", "Entry", "Frozen", "entry_of"]
