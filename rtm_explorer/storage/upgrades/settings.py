"""Format 1 stored only the settings that differed from its defaults, and no record of a result.

Its defaults and methods are frozen here. Its results keep their keys.
"""

import hashlib
import json
from collections.abc import Mapping
from typing import Any

Values = dict[str, Any]

_RELEASE = "0.1.0"
_TOPIC_MODEL: Values = {
    **dict.fromkeys(("n_topics", "alpha", "beta", "tolerance")),
    "max_iter": 300,
    "n_starts": 1,
    "seed": 0,
}
DEFAULTS: dict[str, Values] = {
    "reading": {
        **dict.fromkeys(("text_column", "id_column", "date_column", "date_order", "century")),
        "header": None,
        "split": "file",
        "encoding": None,
        "speakers": True,
        "drop_duplicates": False,
    },
    "corpus": {
        "units": "words",
        "language": None,
        "use_stop_words": True,
        "stop_words": None,
        "numbers": False,
        "markup": False,
        "stemming": False,
        "min_word_count": None,
        "max_word_share": 1.0,
        "passage_length": None,
        "barriers": "clause",
        "already_spaced": None,
        "excluded_words": [],
        "excluded_phrases": [],
        "excluded_speakers": [],
    },
    "grammar": {"min_count": None, "max_rules": None},
    "lda": _TOPIC_MODEL | {"method": "cvb0", "keep_stop_words": False},
    "rtm": _TOPIC_MODEL | {"preset": "themes", "gamma": None},
    "mixture": {"n_components": None, "stretch_length": None, "max_iter": 50, "seed": 0},
    "segments": {"detail": 0, "n_segments": None, "any_word": False, "context": "none"},
    "compare": {"seed": 0},
    "sweep": {"fewest": None, "most": None, "step": None, "preset": "themes"},
    "stability-rtm": {"n_seeds": 5},
    "stability-lda": {"n_seeds": 5},
    "long-document": {"document": 0, "context": "dm", "any_word": False},
}
"""By step, inputs first."""
_NEEDS = {
    "corpus": "reading",
    **dict.fromkeys(("grammar", "lda", "mixture", "segments", "long-document"), "corpus"),
    **dict.fromkeys(("rtm", "sweep"), "grammar"),
    **dict.fromkeys(("compare", "stability-rtm"), "rtm"),
    "stability-lda": "lda",
}
_CONTEXTS = {"dm": "mixture", "lda": "lda"}


def upgraded(entries: Mapping[str, Any], files: Mapping[str, str]) -> dict[str, Any]:
    """Adds every setting of each step that was run, and the records of the results on show."""
    result = dict(entries)
    if "source" not in entries:
        return result
    chosen = {step: own | entries.get(f"settings/{step}", {}) for step, own in DEFAULTS.items()}
    keys: dict[str, str] = {}

    def add_record(step: str, settings: Values) -> str:
        inputs = {_NEEDS[step]: keys[_NEEDS[step]]} if step in _NEEDS else {}
        if step == "rtm" and (start := _start(settings)):
            inputs["lda"] = add_record("lda", start)
        if context := _CONTEXTS.get(settings.get("context", "")):
            inputs[context] = keys[context]
        source = None if inputs else entries["source"]
        changed = {name: value for name, value in settings.items() if value != DEFAULTS[step][name]}
        key = _digest([step, changed, source, list(inputs.values())])
        if key in files:
            result[f"result/{step}/{key}"] = {
                "key": key,
                "step": step,
                "release": _RELEASE,
                "settings": settings,
                "method": _method(step, settings),
                "inner": _inner(step, settings, chosen["rtm"]),
                "inputs": inputs or {"source": _digest(source)},
                # The others are in the result itself.
                "automatic": {"stretch_length": None} if step == "mixture" else {},
            }
        return key

    for step, settings in chosen.items():
        keys[step] = add_record(step, settings)
        if step in files.values() or f"settings/{step}" in entries:
            result[f"settings/{step}"] = settings
    return result


def _digest(value: Any) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:32]


def _start(rtm: Values) -> Values | None:
    shared = {name: rtm[name] for name in ("n_topics", "alpha", "beta", "n_starts", "seed")}
    return DEFAULTS["lda"] | shared if rtm["preset"] == "themes" else None


def _inner(step: str, settings: Values, project_rtm: Values) -> dict[str, Values]:
    rtm, lda, varied = DEFAULTS["rtm"], DEFAULTS["lda"], {"n_topics"}
    trained: dict[str, Values | None] = {}
    if step == "compare":
        trained = {
            "RTM (paper)": rtm | settings | {"preset": "paper"},
            "LDA (paper)": lda | settings | {"method": "variational", "keep_stop_words": True},
            "RTM (default)": rtm | settings,
            "LDA (default)": lda | settings,
        }
    elif step == "sweep":
        swept = rtm | {"preset": settings["preset"]}
        trained = {"RTM": swept, "Starting model": _start(swept)}
    elif step == "stability-rtm":
        trained, varied = {"Starting model": _start(project_rtm)}, {"n_topics", "seed"}
    return {
        title: {name: value for name, value in own.items() if name not in varied}
        for title, own in trained.items()
        if own
    }


def _method(step: str, settings: Values) -> str:
    n_starts = settings.get("n_starts", 1)
    starts = f"the best of {n_starts} random starts" if n_starts > 1 else "one random start"
    cvb0, bayes = f"CVB0 (Asuncion et al. 2009) from {starts}", f"variational Bayes from {starts}"
    mean_shift = "forward–backward inference in the mean shift model (IPSJ SIGNL 2005-NL-165)"
    by_variant: dict[tuple[str, str | None], str] = {
        ("grammar", None): "Re-Pair (Larsson and Moffat 2000)",
        ("mixture", None): "leave-one-out EM",
        ("lda", "cvb0"): cvb0,
        ("lda", "variational"): bayes,
        ("rtm", "paper"): f"{bayes}, with stop words modelled and flat transition priors",
        ("rtm", "themes"): "variational Bayes, with transition priors that favour keeping the "
        "topic and with stop words kept inside phrases but not modelled. It started from latent "
        f"Dirichlet allocation (Blei et al. 2003), fitted by {cvb0}",
        ("segments", "none"): "a Bayesian model of word use and local cohesion that reads each "
        "document by itself",
        ("segments", "dm"): mean_shift,
        ("segments", "lda"): mean_shift,
    }
    variant = settings.get("method") or settings.get("preset") or settings.get("context")
    return by_variant.get((step, variant), "")
