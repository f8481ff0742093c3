"""Re-Pair beside Navarro's C program and the BPE trainer of `tokenizers`."""

import subprocess
import tempfile
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np

import rtm
from benchmarks.data import corpora, plain_words
from benchmarks.harness import Options, Ratio, timed

_MILLION = 1_000_000
_FIRST_CHARACTER = 0x20000


def ratios(options: Options) -> Iterator[Ratio]:
    for name, documents in corpora(options):
        texts = [plain_words(document.text) for document in documents]
        if options.irepair:
            words = [word for text in texts for word in text][:_MILLION]
            yield _beside_irepair(name, rtm.Corpus.from_tokens([words]), options.irepair)
        yield _beside_bpe(name, rtm.Corpus.from_tokens(texts))


def _compress(corpus: rtm.Corpus, min_count: int) -> tuple[int, int]:
    """The numbers of rules and of symbols. A fresh copy of the corpus has nothing cached."""
    grammar = rtm.repair(replace(corpus), min_count)
    return len(grammar.rules), len(grammar.symbols)


def _beside_irepair(name: str, corpus: rtm.Corpus, program: Path) -> Ratio:
    """The program reads 32-bit ids, and writes a header and the rules to a file ending in .R."""
    ours = timed(lambda: _compress(corpus, 2), repeats=5)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "words")
        corpus.token_word.astype(np.int32).tofile(path)
        command = [program.resolve(), path]
        theirs = timed(lambda: subprocess.run(command, capture_output=True, check=True), repeats=5)
        n_rules = path.with_suffix(".R").stat().st_size // 8
    note = f"{corpus.n_tokens:,} words; {ours.result[0]:,} rules against {n_rules:,}"
    return Ratio("Re-Pair to completion", name, "irepair", ours.seconds, theirs.seconds, 3, note)


def _beside_bpe(name: str, corpus: rtm.Corpus) -> Ratio:
    """BPE merges characters, so each word becomes one character and each document one string."""
    from tokenizers import Tokenizer, models, trainers

    ours = timed(lambda: _compress(corpus, 10), repeats=5)
    n_words = len(corpus.vocabulary)
    texts = [
        "".join(map(chr, (corpus.word_ids(document) + _FIRST_CHARACTER).tolist()))
        for document in range(len(corpus))
    ]

    def train() -> int:
        tokenizer = Tokenizer(models.BPE())
        trainer = trainers.BpeTrainer(vocab_size=n_words + ours.result[0], show_progress=False)
        tokenizer.train_from_iterator(texts, trainer)
        return tokenizer.get_vocab_size() - n_words

    theirs = timed(train)
    note = f"{corpus.n_tokens:,} words; {ours.result[0]:,} rules against {theirs.result:,}"
    job = "Re-Pair, min_count=10"
    return Ratio(job, name, "tokenizers BPE", ours.seconds, theirs.seconds, 40, note)
