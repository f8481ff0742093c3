"""The flags that ask for meaning. Nothing is downloaded without one."""

import argparse
import sys
from collections.abc import Sequence

import rtm
from rtm.meaning.catalogue import OFFERS, choose
from rtm_explorer.cli.flags import setting_destination
from rtm_explorer.cli.progress import progress_lines
from rtm_explorer.pipeline import meaning
from rtm_explorer.pipeline.meaning import Choice

_SETTING = setting_destination("meaning")
_SIZES = ", ".join(f"{name} ({offer.megabytes} MB)" for name, offer in OFFERS.items())


def add_flags(parser: argparse.ArgumentParser) -> None:
    """They set `meaning` in every step that has such a setting."""
    add = parser.add_argument_group("meaning").add_argument
    add(
        "--meaning",
        dest=_SETTING,
        action=argparse.BooleanOptionalAction,
        help=f"use the meaning model for the text's language, downloading it if need be: {_SIZES}",
    )
    add(
        "--meaning-model",
        dest=_SETTING,
        metavar="MODEL",
        help="the same with one of those, a folder, or a name on the Hugging Face hub",
    )


def asked_for(flags: argparse.Namespace) -> Choice:
    return vars(flags).get(_SETTING) or False


def settle(flags: argparse.Namespace, corpus: rtm.Corpus) -> None:
    """Fetch the model that the flags ask for. If the download fails, they ask for none."""
    choice = asked_for(flags)
    try:
        name = fetch(choice, corpus)
        vars(flags)[_SETTING] = choice is True or name
    except rtm.meaning.DownloadError as error:
        print(f"{error} Going on with words alone.", file=sys.stderr)
        vars(flags)[_SETTING] = False


def fetch(choice: Choice, corpus: rtm.Corpus | None = None) -> str:
    """Returns the model's full name or path."""
    from rtm.meaning.loading import is_present, language_of

    model = choose(choice, language_of(corpus or ()))
    if not is_present(model):
        print(f"Downloading {meaning.described(model)} from Hugging Face.", file=sys.stderr)
    return meaning.fetch(choice, corpus, progress_lines()).name


def add_host_flags(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("meaning in the app").add_argument
    add(
        "--meaning",
        dest="host_meaning",
        action="store_true",
        help=f"download both meaning models now, and let a classroom use them: {_SIZES}",
    )
    add(
        "--meaning-model",
        dest="host_models",
        action="append",
        default=[],
        metavar="MODEL",
        help="the same for one model or folder. Repeat it for each",
    )


def host_models(flags: argparse.Namespace, given: Sequence[str]) -> tuple[str, ...]:
    """Fetch the models that the host asks for, and name those that are ready."""
    ready = []
    for choice in [*OFFERS] * flags.host_meaning + flags.host_models or given:
        try:
            ready.append(fetch(choice))
        except rtm.meaning.DownloadError as error:
            print(f"{error} The app starts without it.", file=sys.stderr)
    return tuple(dict.fromkeys(ready))
