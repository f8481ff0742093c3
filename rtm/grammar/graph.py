"""The rules as a networkx graph, in which each edge runs from a part to a rule built on it."""

from collections.abc import Iterable

import networkx as nx
import numpy as np

from rtm.grammar.model import Grammar


def rule_graph(grammar: Grammar, symbols: Iterable[int] | None = None) -> nx.DiGraph:
    """The graph among `symbols`; by default, among all rules and the words that they use.

    Nodes have a `label` and a `count`. Edges have a `side`: "left", "right" or "both".
    """
    if symbols is None:
        symbols = np.union1d(grammar.rules, np.arange(grammar.n_words, grammar.n_symbols)).tolist()
    graph = nx.DiGraph()
    for symbol in symbols:
        graph.add_node(symbol, label=grammar.labels[symbol], count=int(grammar.frequencies[symbol]))
    for symbol in graph:
        if symbol >= grammar.n_words:
            left, right = grammar.rules[symbol - grammar.n_words].tolist()
            sides = {left: "both"} if left == right else {left: "left", right: "right"}
            graph.add_edges_from((p, symbol, {"side": s}) for p, s in sides.items() if p in graph)
    return graph


def neighbourhood(grammar: Grammar, symbol: int, reach: int = 2, width: int = 7) -> nx.DiGraph:
    """A symbol with its parts and the most frequent rules built on it, `reach` edges each way.

    Each node's `layer` is negative for parts, and every edge leads to a higher layer.
    """
    n_words = grammar.n_words
    below, above = [symbol], [symbol]
    parts, users = [symbol], [symbol]
    for _ in range(reach):
        parts = [p for s in parts if s >= n_words for p in grammar.rules[s - n_words].tolist()]
        users = (np.flatnonzero(np.isin(grammar.rules, users).any(1))[:width] + n_words).tolist()
        below += parts
        above += users
    graph = rule_graph(grammar, below + above)
    for side, sign in ((graph.subgraph(below).reverse(), -1), (graph.subgraph(above), 1)):
        for distance, generation in enumerate(nx.topological_generations(side)):
            nx.set_node_attributes(graph, dict.fromkeys(generation, sign * distance), "layer")
    return graph
