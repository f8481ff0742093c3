"""The record for reviewers: the results, the original files, and a script that joins the two."""

import hashlib
import io
import json
import re
import textwrap
import zipfile
from collections.abc import Iterator
from importlib.metadata import version
from pathlib import Path
from pprint import pformat
from typing import Any

from rtm._core.wording import listed
from rtm_explorer import __version__
from rtm_explorer.annotations import topics
from rtm_explorer.annotations.store import PREFIX
from rtm_explorer.exports import results
from rtm_explorer.exports.study import FILES, REPRODUCED
from rtm_explorer.pipeline import effects, progression, project_file, steps
from rtm_explorer.pipeline.analysis import Analysis
from rtm_explorer.pipeline.evaluation import STABILITY
from rtm_explorer.pipeline.named_model import NamedModel
from rtm_explorer.pipeline.sources import PathSource, SampleSource, UploadSource
from rtm_explorer.pipeline.step import Step, stored
from rtm_explorer.storage.history import Stage

SCRIPT = "reproduce.py"
_ANNOTATIONS, _PROJECT = "annotations.json", f"study{project_file.SUFFIX}"
_LIBRARIES = "numpy", "scipy", "numba", "pandas", "statsmodels"
_WIDTH = 96
# What would leave the folder, or what Windows allows in no name.
_UNSAFE = re.compile(r'[\x00-\x1f<>:"|?*\\]|^/|(?<![^/])\.\.(?![^/])')


def record(analysis: Analysis, model_name: str, texts: bool = True) -> bytes:
    """A zip file. Without `texts` it quotes nothing, and only lists the script's files."""
    named = NamedModel(analysis, model_name)
    stages = list(analysis.history(steps.TRAINING[model_name]).ancestry(named.stage))[::-1]
    if why_saved := _why_not_retrained(analysis, stages):
        progression.adopt(analysis)
        inputs = {_PROJECT: project_file.to_bytes(analysis.project)}
        lines = [_call("study = Study", _THIS_FILE, model_name, project=_PROJECT)]
    else:
        given, inputs = _originals(analysis)
        lines = [_call("study = Study", _THIS_FILE, model_name, **given)]
        if entries := _annotations(analysis):
            inputs[_ANNOTATIONS] = json.dumps(entries, ensure_ascii=False, indent=1).encode()
            lines += [f"study.annotate({_ANNOTATIONS!r})  # Renamings, codes and corrections."]
        lines += _analysis(named, stages, texts)
    written = {
        "README.txt": _read_me(named, why_saved, inputs, texts).encode(),
        SCRIPT: _script(lines, texts).encode(),
        **results.files(analysis, model_name, texts),
    }
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as file:
        for name, data in (written | inputs if texts else written).items():
            file.writestr(name, data)
    return buffer.getvalue()


def _why_not_retrained(analysis: Analysis, stages: list[Stage]) -> str:
    """Nothing, if the files and the settings are enough to make the model."""
    if len({stage.source for stage in stages}) > 1:
        return "Files were added or removed after the first training"
    prepared_by = {task.record.release for task in analysis.tasks([steps.CORPUS])}
    older = sorted((prepared_by | {stage.release for stage in stages}) - {__version__})
    return f"Version {listed(older)} prepared the text or trained the topics" if older else ""


class _Name(str):
    """Written as a name, with no quotes."""

    def __repr__(self) -> str:
        return str(self)


_THIS_FILE = _Name("__file__")


def _script(lines: list[str], texts: bool) -> str:
    head = [
        f'"""Reproduces this record with RTM Explorer {__version__}. See README.txt."""',
        "",
        "from rtm_explorer.exports.study import Study",
        "",
    ]
    tail = ["", f"study.write({'quotes=False' * (not texts)})", "study.check()", ""]
    return "\n".join(head + lines + tail)


def _analysis(named: NamedModel, stages: list[Stage], texts: bool) -> Iterator[str]:
    analysis, step = named.analysis, steps.TRAINING[named.model_name]
    by_name = {task.step.name: task.step for task in analysis.task(step).with_inputs()}
    settings = _Settings()
    yield from ["", "# Each training goes on from the one before. Other settings are the defaults."]
    for stage in stages:
        changes = settings.changed_to({by_name[name]: own for name, own in stage.settings.items()})
        if stage.steering:
            yield _call("study.train", changes, steering=stage.steering) + "  # Topics from 0."
        else:
            yield _call("study.train", changes)
    tables = results.tables_in(analysis, named.model_name, texts).values()
    further = [STABILITY[named.model_name], *(need for table in tables for need in table.needs)]
    for other in filter(analysis.has, dict.fromkeys(further)):
        if other.name not in by_name:
            tasks = analysis.task(other).with_inputs()
            own = {t.step: stored(t.settings) for t in tasks if t.step.name not in by_name}
            yield _call("study.compute", other.name, settings.changed_to(own))
    if placed := sorted(named.edits.placed.items()):
        yield ""
    for topic, (_, note, _) in placed:
        written = note.model_dump(include={"name", "note", "hidden"}, exclude_defaults=True)
        yield _call("study.name", topic + 1, **written)
    if choice := effects.chosen(analysis.project):
        yield from ["", _call("study.effects", **choice.arguments())]


class _Settings:
    """What the script has set so far, so that each of its lines gives only what changes."""

    def __init__(self) -> None:
        self._now: dict[Step[Any], dict[str, Any]] = {}

    def changed_to(self, wanted: dict[Step[Any], dict[str, Any]]) -> dict[str, dict[str, Any]]:
        changes = {}
        for step, values in wanted.items():
            before = self._now.get(step) or stored(step.settings()())
            self._now[step] = stored(step.settings().restored(values))
            changes[step.name] = {k: v for k, v in self._now[step].items() if v != before[k]}
        return {name: values for name, values in changes.items() if values}


def _call(function: str, /, *arguments: object, **named: object) -> str:
    """On one line if it fits. Users' text enters the script through `repr` alone."""

    def written(value: object) -> str:
        return pformat(value, width=_WIDTH - 16, compact=True, sort_dicts=False)

    parts = [*map(written, arguments), *(f"{k}={written(value)}" for k, value in named.items())]
    if len(line := f"{function}({', '.join(parts)})") <= _WIDTH and "\n" not in line:
        return line
    return "\n".join([f"{function}(", *(textwrap.indent(f"{p},", "    ") for p in parts), ")"])


def _originals(analysis: Analysis) -> tuple[dict[str, Any], dict[str, bytes]]:
    """What `Study` is told of the text, and the files that it will look for."""
    source = analysis.source
    if isinstance(source, SampleSource):
        return {"sample": source.name}, {}
    if isinstance(source, UploadSource):
        given = [(_UNSAFE.sub("_", file.name), {"": file.data}) for file in source.files()]
    else:
        assert isinstance(source, PathSource)
        given = [(path.resolve().name, _contents(path)) for path in source.paths]
    names: list[str] = []
    files: dict[str, bytes] = {}
    for name, contents in given:
        while name.casefold() in map(str.casefold, names):
            name = f"again/{name}"
        names.append(name)
        files |= {f"{FILES}/{name}{inside}": data for inside, data in contents.items()}
    return {"files": names}, files


def _contents(path: Path) -> dict[str, bytes]:
    """A file's bytes, or those of each file in a folder, by the rest of its path."""
    if not path.is_dir():
        return {"": path.read_bytes()}
    inside = sorted(each for each in path.rglob("*") if each.is_file())
    return {f"/{each.relative_to(path).as_posix()}": each.read_bytes() for each in inside}


def _annotations(analysis: Analysis) -> dict[str, Any]:
    """All but those on topics, which the script spells out."""
    on_topics = tuple(f"{kind.kind}/" for kind in topics.KINDS)
    return {
        PREFIX + key: entry
        for key, entry in analysis.project.items(PREFIX).items()
        if entry["values"] and not key.startswith(on_topics)
    }


def _read_me(named: NamedModel, why_saved: str, inputs: dict[str, bytes], texts: bool) -> str:
    meanings = named.model.meanings_
    libraries = listed([f"{name} {version(name)}" for name in _LIBRARIES])
    paragraphs = [
        "A record for reviewers",
        f"report.html holds the findings, methods.txt the methods and every setting, and "
        f"{results.TABLES}/ the tables. The figures are one page, figures.html, and not image "
        "files: open it in a browser, which needs no connection, to save any as SVG or PNG.",
        f"To reproduce them, install RTM Explorer {__version__} and run: python {SCRIPT}",
        f"The script writes everything again into {REPRODUCED}/, and says of each table whether it "
        f"agrees with this record's. The record was made with {libraries}. Other versions or "
        "another kind of processor can change the last digits, and now and then a weak topic.",
        f"The topics use the meaning model {meanings.encoder}. The script downloads it if this "
        "computer lacks it, and sends no text."
        if meanings and not why_saved
        else "",
        f"{why_saved}, so the model cannot be trained again as it was. The script takes it from "
        f"{_PROJECT}, which also holds the files, and computes the tables again." * bool(why_saved),
        "The script needs these files"
        f"{', which this record leaves out. Ask the authors for them' * (not texts)}. Each is "
        "listed after its SHA-256."
        if inputs
        else "",
    ]
    checksums = [f"{hashlib.sha256(data).hexdigest()}  {name}" for name, data in inputs.items()]
    filled = [textwrap.fill(paragraph, _WIDTH) for paragraph in paragraphs if paragraph]
    return "\n\n".join([*filled, "\n".join(checksums)]).strip() + "\n"
