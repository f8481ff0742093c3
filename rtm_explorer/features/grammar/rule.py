"""One rule up close: its tree, its place in the rule graph, what is built on it, and its uses."""

from collections.abc import Iterable
from typing import Any

import networkx as nx
import numpy as np

from rtm._core.memo import remembered
from rtm._core.wording import first_of
from rtm.grammar import Grammar
from rtm.grammar.graph import neighbourhood
from rtm_explorer.features.grammar.tables import uses

USES_PER_PAGE = 8
_MOST_LEAVES = 9
_MOST_LONGER = 40


def entries(grammar: Grammar, symbols: Iterable[int]) -> list[dict[str, Any]]:
    """Symbols as the page names them. `rule` counts from 1, and is None for a word."""
    return [
        {
            "rule": int(symbol) - grammar.n_words + 1 if symbol >= grammar.n_words else None,
            "label": grammar.labels[symbol],
            "count": int(grammar.frequencies[symbol]),
        }
        for symbol in symbols
    ]


@remembered
def rule_details(grammar: Grammar, rule: int, page: int) -> dict[str, Any]:
    """`page` picks which of the rule's uses are quoted."""
    symbol = grammar.n_words + rule - 1
    longer = grammar.built_on(symbol)
    first = page * USES_PER_PAGE
    quoted = uses(grammar, symbol, slice(first, first + USES_PER_PAGE))
    return {
        **entries(grammar, [symbol])[0],
        "tree": _tree(grammar, symbol),
        "graph": _graph(grammar, symbol),
        "longer": entries(grammar, longer[:_MOST_LONGER]),
        "nLonger": len(longer),
        "page": page,
        "firstUse": first,
        "uses": quoted[["document", "before", "match", "after"]].to_numpy().tolist(),
    }


def _tree(grammar: Grammar, symbol: int) -> dict[str, Any]:
    """Unfolded until it has too many leaves to read; a leaf may then be a whole rule."""
    symbols, leaves, edges = [symbol], [0], []
    while len(leaves) < _MOST_LEAVES:
        widest = max(leaves, key=lambda node: grammar.lengths[symbols[node]])
        if symbols[widest] < grammar.n_words:
            break
        children = [len(symbols), len(symbols) + 1]
        symbols += grammar.rules[symbols[widest] - grammar.n_words].tolist()
        leaves[leaves.index(widest) : leaves.index(widest) + 1] = children
        edges.append([widest, *children])
    return {"nodes": entries(grammar, symbols), "leaves": leaves, "families": edges[::-1]}


def _graph(grammar: Grammar, symbol: int) -> dict[str, Any]:
    """Columns run from parts to longer phrases. A node stands near those that lead to it."""
    graph = neighbourhood(grammar, symbol)
    layers = nx.get_node_attributes(graph, "layer")
    rows: dict[int, float] = {}
    columns = []
    for layer in sorted(set(layers.values())):
        column = [node for node in graph if layers[node] == layer]
        column.sort(key=lambda node: np.mean([rows[part] for part in graph.pred[node]] or [0.5]))
        rows |= {node: (row + 0.5) / len(column) for row, node in enumerate(column)}
        columns.append(column)
    is_drawn = np.isin(grammar.built_on(symbol), list(graph))
    index = {node: number for number, node in enumerate(graph)}
    return {
        "nodes": entries(grammar, graph),
        "cut": first_of(is_drawn.sum(), len(is_drawn), "longer phrase", "commonest"),
        "columns": [[index[node] for node in column] for column in columns],
        "edges": [[index[part], index[whole]] for part, whole in graph.edges],
    }
