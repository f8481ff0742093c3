"""What must hold for every format: nothing vanishes unreported, and damage is only ever named."""

import random
from contextlib import suppress
from pathlib import Path

import rtm
from rtm.reading import File, Report, formats
from rtm.reading.content import SourceFile
from rtm.reading.limits import Allowance

EXPORTS = Path(__file__).parents[2] / "data" / "exports"


def read_export(name, **settings):
    return rtm.read_documents(EXPORTS / name, rtm.ReadSettings(**settings))


def assert_accounted_for(reading, pieces):
    """Each piece of a file is in a document, is metadata, or is in the report with a count.

    Give what was put into the file: distinct words, cells or lines. Returns those left out.
    """
    found = [name for table in reading.report.tables for name in table.names]
    for each in reading.documents:
        found += [each.id, each.text, each.date or "", *each.metadata, *each.metadata.values()]
        found += [turn.speaker for turn in each.turns]
    kept = " ".join("\0".join(found).split())
    missing = [piece for piece in pieces if " ".join(piece.split()) not in kept]
    counted = sum(note.count for note in reading.report.left_out)
    assert len(missing) <= counted, f"{missing} vanished, and the report says: {reading.report}"
    return missing


def damaged_copies(data, n_copies, seed=0):
    """Cut short, or with a stretch dropped, doubled, moved or overwritten."""
    chance = random.Random(seed)
    for _ in range(n_copies):
        start, other = chance.randrange(len(data)), chance.randrange(len(data))
        end = start + chance.choice([1, 2, 8, 60])
        noise = bytes(chance.choices(b"\"',;:<>{}[]\\\t\n 0-9a\xe9", k=end - start))
        middle = chance.choice([b"", data[start:end] * 2, data[other : other + 20], noise, None])
        yield data[:start] if middle is None else data[:start] + middle + data[end:]


def fuzz(name, data, n_copies=60, own_parser=True):
    """A damaged file stops nothing else, and a parser of ours raises nothing but `InputError`."""
    for copy in damaged_copies(data, n_copies):
        if own_parser:
            with suppress(rtm.InputError):
                formats.read(SourceFile(name, copy, rtm.ReadSettings(), Report(), Allowance.full()))
        reading = rtm.read_documents([File(name, copy), File("sound.txt", b"Rain")])
        assert reading.documents[-1].text == "Rain"
        assert reading.documents[1:] or name in str(reading.report)
        for each in reading.documents:
            assert all(0 <= turn.start <= turn.end <= len(each.text) for turn in each.turns)
