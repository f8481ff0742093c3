"""The button that makes a code of a topic."""

from rtm.explore.summary import best_words
from rtm.topics.ranking import RELEVANCE
from rtm_explorer import models
from rtm_explorer.annotations.codebook import LONGEST_NAME, Codebook
from rtm_explorer.annotations.store import Annotations
from rtm_explorer.kit import fields, literal
from rtm_explorer.kit.component import Editable
from rtm_explorer.pipeline.named_model import NamedModel

_WORDS = 12


def button(named: NamedModel, topic: int) -> None:
    project, style, vocabulary = (
        named.analysis.project,
        named.styles[topic],
        named.corpus.vocabulary,
    )
    words = tuple(vocabulary[word] for word in best_words(named.model, RELEVANCE, _WORDS)[topic])
    book = Codebook.of(Annotations(project))
    if made := [
        label for label, c in zip(book.labels, book.codes, strict=True) if c.keywords == words
    ]:
        literal.caption(f"It is the code “{made[0]}”. Suggestions, on Codes, offers its passages.")
        return
    title = models.TOPIC_MODEL_TITLES[named.model_name]
    edit = {
        "action": "from-topic",
        "name": style.name[:LONGEST_NAME],
        "keywords": words,
        "definition": style.note or f"From a topic of {title}: {', '.join(words)}.",
    }
    why = "Its passages are then suggested on the Codes page. None is coded until you accept it."
    fields.saved_button("Make it a code", Editable(project, "codes"), edit, "topic-to-code", why)
