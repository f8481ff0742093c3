"""Ishihata and Iwata's experiment: table 1, figure 4 (likelihood) and figure 5 (time)."""

from itertools import chain

import pandas as pd

import rtm
from benchmarks import topic_peers
from benchmarks.harness import Options, print_table
from rtm.evaluation import hold_out
from rtm.evaluation.comparing import paper_entrants
from rtm.topics.pairs import count_pairs

_TOPIC_COUNTS = (5, 10, 20, 30, 50, 75, 100)
_MIN_COUNT = 10
_CHARGED = "RTM, charged for its trees"


def report(options: Options) -> None:
    grammars = {
        name: rtm.repair(topic_peers.all_words(documents), _MIN_COUNT)
        for name, documents in topic_peers.texts(options)
    }
    header = ("Data", "D", "V", "R", "S", "S*", "M", "M*")
    print_table("Table 1", header, ([name, *_sizes(found)] for name, found in grammars.items()))
    for name, grammar in grammars.items():
        runs = _runs(grammar, _TOPIC_COUNTS[: 2 if options.quick else None])
        nats = runs.pivot(index="topics", columns="model", values="nats")
        nats[_CHARGED] = nats["RTM"] + runs["shape_nats"].max()
        _show(f"Figure 4, {name}", "held-out nats per word", nats, "{:.3f}", options)
        times = runs.pivot(index="topics", columns="model", values="milliseconds")
        _show(f"Figure 5, {name}", "milliseconds per iteration", times, "{:.1f}", options)
        energy = runs.pivot(index="topics", columns="model", values="free_energy").idxmax()
        chosen = ([model, n, f"{nats.loc[n, model]:.3f}"] for model, n in energy.items())
        title = f"{name}: at the number of topics with the greatest free energy"
        print_table(title, ("Model", "Topics", "Held-out nats per word"), chosen)


def _sizes(grammar: rtm.Grammar) -> list[str]:
    corpus, words = grammar.corpus, grammar.corpus.kept
    sizes = (
        len(corpus),
        grammar.n_words,
        len(grammar.rules),
        len(words.words),
        len(grammar.symbols),
        len(count_pairs(words.words, words.passage_starts, grammar.n_words)),
        len(count_pairs(grammar.symbols, grammar.passage_starts, grammar.n_symbols)),
    )
    return [f"{size:,}" for size in sizes]


def _runs(grammar: rtm.Grammar, topic_counts: tuple[int, ...]) -> pd.DataFrame:
    split = hold_out(grammar)
    list(paper_entrants(split, 1))  # Loads the kernels, so that no timed run does.
    return pd.DataFrame(
        {
            "topics": n_topics,
            "model": entrant.name,
            "nats": entrant.nats,
            "shape_nats": entrant.shape_nats,
            "free_energy": entrant.score,
            "milliseconds": 1000 * entrant.seconds / entrant.n_iter,
        }
        for n_topics in topic_counts
        for entrant in paper_entrants(split, n_topics)
    )


def _show(title: str, unit: str, table: pd.DataFrame, style: str, options: Options) -> None:
    rows = (list(chain([n], map(style.format, row))) for n, row in table.iterrows())
    print_table(f"{title}: {unit}", ("Topics", *table.columns), rows)
    if options.output:
        options.output.mkdir(parents=True, exist_ok=True)
        figure = table.plot(backend="plotly", title=title, markers=True, labels={"value": unit})
        name = title.lower().replace(",", "").replace(" ", "-")
        figure.write_html(options.output / f"{name}.html", include_plotlyjs="directory")
