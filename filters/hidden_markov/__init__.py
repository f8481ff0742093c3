"""HM-DM and HM-LDA: the subjects that recur in a collection, and which follows which.

1. `units` reads the documents as sentences, or as the exchanges that `interviews` finds.
2. `chain` sums over every way of giving a document's units their subjects.
3. `learning` alternates that with counting each subject's words, and `search` finds how many
   subjects there are.
4. `cutting` turns the result into segments, and `labelling` sorts them into the subjects asked for.
5. `predicting` trains an urn or a topic mix for each subject on its segments, and predicts words.
"""

from filters.hidden_markov.model import HiddenMarkov
from filters.hidden_markov.settings import HiddenMarkovSettings

__all__ = ["HiddenMarkov", "HiddenMarkovSettings"]
