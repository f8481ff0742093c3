"""Many records in one file, each a dated document."""

from rtm.reading.content import Format

FORMATS: tuple[Format, ...] = ()
PASSES: tuple[str, ...] = ()
