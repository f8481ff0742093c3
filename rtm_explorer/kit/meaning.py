"""Offering meaning on a page: which model, how large it is, and the one click that fetches it."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import streamlit as st

from rtm.errors import InputError
from rtm.meaning import loading
from rtm.meaning.catalogue import OFFERS, EncoderId, choose, offer_named, offer_of
from rtm.meaning.errors import ModelAbsentError, NotEncodedError
from rtm_explorer.kit import forms, literal, session
from rtm_explorer.kit.hosting import service
from rtm_explorer.pipeline import meaning, requests
from rtm_explorer.pipeline.analysis import Analysis, Changes
from rtm_explorer.pipeline.compute import Report
from rtm_explorer.pipeline.meaning import Choice
from rtm_explorer.pipeline.step import Step

if TYPE_CHECKING:
    from rtm.executors import Executor

Result = TypeVar("Result")

_OWN_FOLDER = ""


def is_offered(analysis: Analysis) -> bool:
    """Not in a classroom whose host has given no model that suits this text."""
    return bool(_models(analysis))


def apply(
    analysis: Analysis,
    key: str,
    label: str,
    targets: Sequence[Step[Any]],
    changes: Callable[[Choice], Changes],
    afresh: Sequence[Step[Any]] = (),
) -> None:
    """The offer, whose button is `session.apply` with the chosen model in the settings."""

    def work(choice: Choice, executor: Executor, report: Report) -> None:
        requests.apply(analysis.project, changes(choice), targets, executor, report, afresh)

    offer(analysis, key, label, work)


def computed(
    analysis: Analysis, key: str, label: str, compute: Callable[[Choice], Result], bar: Any = st
) -> Result | None:
    """`compute(meaning)` for a view, once the project has the vectors that it asks for.

    Until then this is None, and shows the offer, whose job runs `compute` to make them. So
    `compute` must not use Streamlit. Afterwards the choice of model is folded away in `bar`.
    """

    def work(choice: Choice, executor: Executor, report: Report) -> None:
        compute(choice)

    is_busy = session.is_busy(analysis)  # Asked first, or a job could end unseen in between.
    choice = meaning.chosen(analysis.project)
    if choice:
        try:
            result = compute(choice)
        except (NotEncodedError, ModelAbsentError):
            pass
        except InputError as error:  # Such as a folder that has gone. Another model may serve.
            literal.notice(str(error), "warning")
        else:
            with bar.popover("Meaning model", type="tertiary", key=f"meaning-{key}-change"):
                offer(analysis, key, "Use this model", work)
            return result
    if is_busy:
        literal.notice("Work is under way. You can use the other pages meanwhile.")
    else:
        offer(analysis, key, label, work)
    return None


def offer(
    analysis: Analysis, key: str, label: str, work: Callable[[Choice, Executor, Report], object]
) -> None:
    """A button that fetches the model if need be, and then runs `work` in the same job."""
    models = _models(analysis)
    if not models:
        literal.caption(
            "This classroom has no meaning model for this text. Only its host can add one."
        )
        return
    is_visitor = _allowed() is not None
    last = meaning.chosen(analysis.project)
    folder = last if isinstance(last, str) and EncoderId(last).is_folder else ""
    labels = {choice: _label(model) for choice, model in models.items()}
    if not is_visitor:
        labels[_OWN_FOLDER] = "A folder of my own"

    def press(values: dict[str, Any]) -> str | None:
        choice = values["model"] or _checked_folder(values.get("folder", ""))
        if session.is_busy(analysis):
            return "Work is under way. Press this again when it has ended."
        job = (analysis.project, choice, analysis.corpus, work, bool(service().options.classroom))
        session.submit(analysis, partial(meaning.adopt, *job))
        return None

    with forms.Form(f"meaning-{key}") as form:
        with st.container(horizontal=True, vertical_alignment="bottom"):
            first = _OWN_FOLDER if folder and not is_visitor else next(iter(labels))
            shown = form.choice(
                "model", "Meaning model", labels, last if last in models else first, width=300
            )
            if shown == _OWN_FOLDER:
                form.text("folder", "The model's folder", folder, width=300)
            form.button(label, press)
        for_class = service().options.classroom and not is_visitor
        literal.caption(
            _terms(models.get(shown)) + " Your class can then use it." * bool(for_class)
        )


def _models(analysis: Analysis) -> dict[Choice, EncoderId]:
    """Those that can read the text's language, the best first."""
    language = loading.language_of(analysis.corpus)
    suited: dict[Choice, EncoderId] = {True: choose(True, language)}
    if language == "en":
        other = OFFERS["multilingual"].model
        suited[other.name] = other
    allowed = _allowed()
    if allowed is None:
        return suited
    own: dict[Choice, EncoderId]
    own = {name: EncoderId(name) for name in allowed if not offer_named(name)}
    return {**own, **{choice: model for choice, model in suited.items() if model.name in allowed}}


def _allowed() -> list[str] | None:
    return service().meaning_models(session.workspace().owner)


def _label(model: EncoderId) -> str:
    if not (known := offer_of(model)):
        return model.title
    size = "" if loading.is_present(model) else f" ({known.megabytes} MB download)"
    return known.kind.capitalize() + size


def _terms(model: EncoderId | None) -> str:
    if model is None:
        return (
            "A sentence-transformers model on this computer: tokenizer.json, with "
            "model.safetensors or model.onnx. Nothing is downloaded."
        )
    named = meaning.described(model)
    if _allowed() is not None:
        return f"This uses {named} on the classroom's server, which your text does not leave."
    if loading.is_present(model):
        return f"This uses {named}, which is on this computer. Your text is not sent anywhere."
    return (
        f"The button downloads {named} from Hugging Face, once. It runs on this computer, and "
        "your text is not sent anywhere."
    )


def _checked_folder(typed: str) -> str:
    # A path that is copied on Windows comes in quotes.
    folder = Path(typed.strip().strip('"')).expanduser()
    if not typed.strip():
        raise InputError("Type the path of the model's folder.")
    if not folder.is_dir():
        raise InputError(f"There is no folder “{typed.strip()}” on this computer.")
    return str(folder.resolve())
