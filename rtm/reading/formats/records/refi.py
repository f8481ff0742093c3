"""The texts of a REFI-QDA project (.qdpx). Codings index them, so none is trimmed or divided."""

import zipfile
import zlib
from dataclasses import replace

from rtm.document import Document
from rtm.errors import InputError
from rtm.reading.archives import open_zip, read_member, zip_members
from rtm.reading.content import SourceFile
from rtm.reading.dates import read_dates
from rtm.reading.limits import Allowance
from rtm.reading.report import Note
from rtm.reading.sources import suffix
from rtm.reading.speakers import find_turns
from rtm.refi.elements import check_size, damaged
from rtm.refi.reading import read_project
from rtm.refi.study import Study


def read(source: SourceFile) -> list[Document]:
    if suffix(source.name) == ".qdc":
        raise InputError("This is a codebook, which has no text. Add it on the Codes page.")
    study = study_in(source.data, source.allowance)
    if not any(document.text.strip() for document in study.documents):
        raise InputError("The project holds no text.")
    for kind, count in (+study.left_out).items():
        reason = "RTM Explorer has no place for these."
        source.report.left_out.append(Note(source.name, f"{kind}: {count:,}", reason, count))
    for remark in study.remarks:
        source.note(remark)
    return _completed(source, study)


def study_in(data: bytes, allowance: Allowance) -> Study:
    try:
        return _study_in(open_zip(data, allowance))
    except (
        zipfile.BadZipFile,
        zlib.error,
        EOFError,
        NotImplementedError,
        OSError,
        ValueError,
    ) as e:
        if isinstance(e, InputError):
            raise
        raise damaged("it is not a whole zip archive, as a .qdpx file is") from None


def _study_in(archive: zipfile.ZipFile) -> Study:
    """Programs differ in the names of the XML file and of the sources' folder, and in case."""
    members = {
        name.lower().rpartition("/")[2]: member
        for name, member in zip_members(archive)
        if not name.startswith("__MACOSX/")
    }
    projects = [name for name in members if name.endswith(".qde")]
    if not projects:
        raise damaged("it lacks project.qde, which describes a REFI-QDA project")
    project, kept = members.get("project.qde", members[projects[0]]), Allowance.full()
    check_size(project.file_size)

    def load(path: str) -> bytes | None:
        if (member := members.get(path.lower().rpartition("/")[2])) is None:
            return None
        kept.spend(member.file_size, 1)
        return read_member(archive, member)

    return read_project(read_member(archive, project), load, kept.spend)


def _completed(source: SourceFile, study: Study) -> list[Document]:
    """With the dates and turns that another program's file leaves to be found."""
    documents = list(study.documents)
    written = {
        index: document.metadata.get(study.date_column or "date", "")
        for index, document in enumerate(documents)
        if index not in study.finished
    }
    dates: dict[str, str | None] = {}
    if any(written.values()):
        dates, questions = read_dates(list(written.values()), source.settings, source.name)
        source.report.ask(questions)
    for index, date in written.items():
        turns = find_turns(documents[index].text) if source.settings.speakers else ()
        documents[index] = replace(documents[index], date=dates.get(date), turns=turns)
    return documents
