"""Unpack zips and gzip files in memory, within the limits. Nothing is written to disk."""

import gzip
import io
import re
import zipfile
from dataclasses import replace

from rtm.archive import saved_kind
from rtm.errors import InputError
from rtm.reading.decoding import decode
from rtm.reading.limits import Allowance

ZIP_START = b"PK\x03\x04"
_ENCRYPTED, _UTF8_NAMES = 0x1, 0x800
_DIRECTORY_ENTRY = b"PK\x01\x02"
_SAVED = {
    "project": "This is an RTM Explorer project, not a text. Open it on the Project page.",
    "result": "This is a saved model, grammar or corpus, not a text. Open it with rtm.load.",
}


def open_zip(data: bytes, allowance: Allowance) -> zipfile.ZipFile:
    """Charge the allowance with the sizes that the zip declares, which `zipfile` holds it to."""
    archive = _open(data, allowance)
    members = [member for member in archive.infolist() if not member.is_dir()]
    allowance.spend(sum(member.file_size for member in members), len(members))
    return archive


def open_office(data: bytes, allowance: Allowance) -> zipfile.ZipFile:
    """A Word or Excel file counts as one file, of its unpacked size."""
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise InputError("The file has a password, or is in an old Office format; save a copy.")
    archive = _open(data, Allowance.full())
    allowance.spend(max(sum(member.file_size for member in archive.infolist()) - len(data), 0))
    return archive


def _open(data: bytes, allowance: Allowance) -> zipfile.ZipFile:
    # Listing millions of members would itself be slow, so first count the marks of their entries.
    replace(allowance).spend(0, data.count(_DIRECTORY_ENTRY))
    archive = zipfile.ZipFile(io.BytesIO(data))
    members = archive.infolist()
    if any(member.flag_bits & _ENCRYPTED for member in members):
        raise InputError("The zip has a password; unpack it first.")
    # `zipfile` cannot bound the memory that the other methods take.
    if {member.compress_type for member in members} - {zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED}:
        raise InputError("The zip uses an unusual compression method; unpack it first.")
    if saved := saved_kind(archive):
        raise InputError(_SAVED[saved])
    return archive


def zip_members(archive: zipfile.ZipFile) -> list[tuple[str, zipfile.ZipInfo]]:
    """Each file with its name, which Windows and macOS write in an unstated encoding."""
    members = [member for member in archive.infolist() if not member.is_dir()]
    names = {member: member.filename for member in members}
    unstated = [
        member
        for member in members
        if not member.flag_bits & _UTF8_NAMES
        and not member.filename.isascii()
        and member.filename == member.orig_filename
    ]
    if unstated:
        text = _decode_names("\n".join(member.filename for member in unstated).encode("cp437"))
        names.update(zip(unstated, text.split("\n"), strict=True))
    return [(name.replace("\\", "/"), member) for member, name in names.items()]


def _decode_names(names: bytes) -> str:
    """Western Windows writes them in code page 850, which a detector misses in so few letters."""
    western = names.decode("cp850")
    words = [word for word in re.findall(r"[^\x00-@\[-`]+", western) if not word.isascii()]
    letters = "".join(words)
    is_spelt = all(
        word.isalpha() and (word[1:].islower() or word.isupper() or not word[1:]) for word in words
    )
    has_few_accents = 2 * sum(map(str.isascii, letters)) > len(letters)
    return western if is_spelt and has_few_accents else decode(names)[0]


def read_member(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> bytes:
    with archive.open(member) as stream:
        # With no size given, `read` would inflate everything before it looked at the declared one.
        return stream.read(member.file_size + 1)


def gunzip(data: bytes, allowance: Allowance) -> bytes:
    """gzip declares no size that can be trusted, so measure it first and keep nothing."""
    size = 0
    with gzip.open(io.BytesIO(data)) as stream:
        while size <= allowance.n_bytes and (block := stream.read(1 << 20)):
            size += len(block)
    allowance.spend(size)
    return gzip.decompress(data)
