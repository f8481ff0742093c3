import pytest

import rtm
from rtm.reading import File


@pytest.fixture
def read():
    """Reads {name: text or bytes} with some settings."""

    def read(files, **settings):
        given = [File(n, d.encode() if isinstance(d, str) else d) for n, d in files.items()]
        return rtm.read_documents(given, rtm.ReadSettings(**settings))

    return read
