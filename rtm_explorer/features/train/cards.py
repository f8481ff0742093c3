"""A card for each model: whether it is done, what it found, and its settings."""

from collections.abc import Iterable, Sequence
from functools import partial
from html import escape
from typing import Any

import pandas as pd
import streamlit as st

import rtm
from rtm._core.memo import remembered
from rtm._core.wording import plural
from rtm.explore.firmness import Firmness, firmness_of
from rtm.explore.palette import NEUTRAL, ink_on
from rtm_explorer.features.train.free_energy import free_energy_figure
from rtm_explorer.kit import charts, forms, literal, session, topic_history, topic_meaning
from rtm_explorer.models import MODELS, Model
from rtm_explorer.pipeline import steps
from rtm_explorer.pipeline.analysis import Analysis
from rtm_explorer.pipeline.named_model import NamedModel
from rtm_explorer.pipeline.stages import with_preset

_WORDS = 5
_PHRASES = 2
_WIDTHS = (5, 4, 4)
_RETRAIN = (
    "Goes on from your topics, which keep their numbers and names. "
    "For more or fewer, some are split or merged. Another seed starts afresh."
)
_AFRESH = "Finds all topics anew, without your merges and other steps. You can undo it."


def model_cards(analysis: Analysis) -> None:
    topic_meaning.switch(analysis)
    for index, model in enumerate(MODELS.values()):
        if index % len(_WIDTHS) == 0:
            row = iter(st.columns(_WIDTHS[: len(MODELS) - index], border=True))
        with next(row):
            _card(analysis, model)


def _card(analysis: Analysis, model: Model) -> None:
    st.markdown(f"**{model.title}** · {model.purpose}")
    _form(analysis, model)
    fitted = analysis.get(steps.TRAINING[model.id])
    if fitted is None:
        return
    if model.has_topics:
        _topics(NamedModel(analysis, model.id))
    else:
        found = _words(fitted, analysis.corpus)
        literal.caption(f"{plural(len(found), model.part)}. {_ending(fitted)}")
        _list(_line(number, NEUTRAL, words) for number, words in enumerate(found, 1))
    if model.has_free_energy:
        _free_energy(model, fitted)


def _form(analysis: Analysis, model: Model) -> None:
    step = steps.TRAINING[model.id]
    is_busy, is_trained = session.is_busy(analysis), analysis.has(step)
    settings = analysis.settings(step)
    by_button = {"preset"} if model.preset_switches else set()

    def train(entered: Any, afresh: bool = False, **chosen: Any) -> str | None:
        # What has no field is left as it is when the job starts: an earlier job may be changing it.
        change = entered.model_dump(exclude={*by_button, "keywords", "meaning"}) | chosen
        return session.apply_if_new(analysis, [step], {step: change}, [step] * afresh)

    with forms.SettingsForm(step.name, settings) as form:
        form.fields(skip=by_button)
        with st.container(horizontal=True):
            form.button(
                f"{'Retrain' if is_trained else 'Train'} {model.title}",
                train,
                type="secondary" if is_trained or is_busy else "primary",
                help=_RETRAIN if model.has_topics else None,
            )
            if model.has_topics:
                anew = partial(train, afresh=True)
                form.button("Start afresh", anew, "afresh", type="secondary", help=_AFRESH)
        if model.preset_switches:
            to, label, remark = model.preset_switches[settings.preset]
            with st.container(horizontal=True, vertical_alignment="center"):
                switch = partial(train, **with_preset(analysis.history(step), to))
                form.button(label, switch, to, type="secondary")
                literal.caption(remark)


def _topics(named: NamedModel) -> None:
    model, hidden = named.model, sum(style.hidden for style in named.styles)
    counts = {
        "unused": int(model.unused_.sum()),
        "hidden": hidden,
        "set aside": len(named.set_aside),
    }
    aside = "".join(f", {count} {state}" for state, count in counts.items() if count)
    literal.caption(f"{plural(model.n_topics_, 'topic')}{aside}. {_ending(model)}")
    topic_history.show(named)
    if unplaced := len(named.edits.unplaced):
        literal.caption(
            f"What you wrote on {plural(unplaced, 'earlier topic')} has no place in this model. "
            "You can place it on the Topics page."
        )
    phrases = _phrases(model) if MODELS[named.model_name].has_phrases else [()] * model.n_topics_
    words = _words(model, named.corpus)
    guided = dict(enumerate(name for name, _ in model.settings.keywords))
    names = [named.edits.note_of(k).name or guided.get(k, "") for k in range(model.n_topics_)]
    _list(
        _line(style.number, style.colour, words[k], phrases[k], names[k], firmness_of(model, k))
        for k, style in enumerate(named.styles)
        if not style.hidden and k not in named.set_aside
    )


def _free_energy(model: Model, fitted: Any) -> None:
    key = f"{model.id}-free-energy"
    details = st.expander("Free energy by iteration", key=f"{key}-open", on_change="rerun")
    if details.open:
        table = pd.DataFrame({"iteration": range(1, len(fitted.free_energy_) + 1)})
        table["free energy"] = fitted.free_energy_
        with details:
            charts.chart(free_energy_figure(table, model.title), key, lambda: table)


def _ending(fitted: Any) -> str:
    iterations = plural(fitted.n_iter_, "iteration")
    if fitted.n_iter_ < fitted.settings.max_iter:
        return f"Done: it settled after {iterations}."
    return f"It stopped at its limit of {iterations}."


@remembered
def _phrases(fitted: Any) -> list[Sequence[str]]:
    return fitted.top_phrases(_PHRASES)


@remembered
def _words(fitted: Any, corpus: rtm.Corpus) -> list[list[str]]:
    return [[corpus.vocabulary[word] for word in ids] for ids in fitted.top_word_ids(_WORDS)]


def _line(
    number: int,
    colour: str,
    words: Sequence[str],
    phrases: Sequence[str] = (),
    name: str = "",
    firmness: Firmness | None = None,
) -> str:
    badge = f'<b style="background:{colour};color:{ink_on(colour)}">{number}</b>'
    named = name and f"<strong><bdi>{escape(name)}</bdi></strong>: "
    quoted = "".join(f" <q>{escape(phrase)}</q>" for phrase in phrases)
    firm = f' <small title="{firmness}">· {firmness.grade.lower()}</small>' if firmness else ""
    listed = escape(", ".join(words) or "unused")
    return f'<li>{badge}<span dir="auto">{named}{listed}{quoted}{firm}</span></li>'


def _list(lines: Iterable[str]) -> None:
    st.html(f'<ol class="rtm-topic-list" tabindex="0">{"".join(lines)}</ol>')
