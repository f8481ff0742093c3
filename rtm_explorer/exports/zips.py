"""Several files as one download."""

import io
import zipfile
from collections.abc import Mapping


def zipped(files: Mapping[str, bytes | str]) -> bytes:
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name, data in files.items():
            entry = zipfile.ZipInfo(name)
            entry.external_attr = 0o644 << 16  # Or only its owner could read it once unzipped.
            archive.writestr(entry, data, zipfile.ZIP_DEFLATED)
    return content.getvalue()
