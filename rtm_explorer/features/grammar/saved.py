"""The Re-Pair player, for a file of its own."""

from rtm._core.wording import first_of
from rtm_explorer.features.grammar.merges import STEPS, merges
from rtm_explorer.features.grammar.on_the_spot import ShownGrammar, grammar_of
from rtm_explorer.kit.view_file import SavedView
from rtm_explorer.pipeline import steps
from rtm_explorer.pipeline.analysis import Analysis

_SHORT_TEXT, _STEPS_OF_SHORT_TEXT = 5000, 500
"""A text of a few pages plays to its end, even letter by letter."""
_INTRO = (
    "Re-Pair finds the pair of neighbours that occurs most often and joins it into one symbol, "
    "again and again. Press Play, step with the arrow keys, or guess each pair first."
)


def saved_view(source: ShownGrammar) -> SavedView:
    grammar = source.grammar
    is_short = grammar.corpus.n_tokens <= _SHORT_TEXT
    data = merges(grammar, 0, _STEPS_OF_SHORT_TEXT if is_short else STEPS)
    return SavedView(
        "grammar/player",
        {**data, "units": source.units, "jump": {"number": 1, "step": 0}},
        f"Re-Pair on {data['subject']}",
        _INTRO,
        [source.note, first_of(len(data["steps"]), len(grammar.rules), "step")],
    )


def of_document(analysis: Analysis, document: int) -> SavedView:
    """The grammar of this document alone, so that no other is quoted."""
    corpus, units = analysis.corpus, analysis.settings(steps.CORPUS).units
    if len(corpus) == 1:
        return saved_view(ShownGrammar(analysis[steps.GRAMMAR], units))
    return saved_view(grammar_of([corpus.documents[document]], units))
