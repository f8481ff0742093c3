"""OpenDocument text, zipped or flat, as Writer shows it once tracked changes are accepted."""

from rtm.errors import InputError
from rtm.reading.archives import ZIP_START, open_office, read_member
from rtm.reading.content import SourceFile, Text
from rtm.reading.formats.prose.flow import (
    COMMENTS,
    DELETED,
    DESCRIPTIONS,
    HIDDEN,
    MACHINERY,
    MARGINS,
    READINGS,
    Flow,
)
from rtm.reading.formats.prose.markup import AtEnd, Attributes, Walker, attribute

_NOT_TEXT = """meta settings scripts styles automatic-styles forms binary-data change-info creator
creator-initials date note-citation number index-title-template""".split()
# None is an inset.
_DIVERTED = {
    **dict.fromkeys(_NOT_TEXT, MACHINERY),
    "note-body": None,
    "text-box": None,
    "custom-shape": None,
    "annotation": COMMENTS,
    "tracked-changes": DELETED,
    "master-styles": MARGINS,
    "ruby-text": READINGS,
    "desc": DESCRIPTIONS,
}
_CHARACTERS = {"s": " ", "tab": "\t", "line-break": "\n"}
_DRAWING_TITLE = "{urn:oasis:names:tc:opendocument:xmlns:svg-compatible:1.0}title"
_DATE_FIELD = "{urn:oasis:names:tc:opendocument:xmlns:text:1.0}date"


def read(source: SourceFile) -> Text:
    document = _Document()
    if source.data.startswith(ZIP_START):
        archive = open_office(source.data, source.allowance)
        parts = {member.filename: member for member in archive.infolist()}
        manifest = parts.get("META-INF/manifest.xml")
        if manifest and b"encryption-data" in read_member(archive, manifest):
            raise InputError("The file has a password; save a copy without one.")
        if "styles.xml" in parts:
            document.parse_xml(source, read_member(archive, parts["styles.xml"]))
        document.parse_xml(source, read_member(archive, parts["content.xml"]))
    else:
        document.parse_xml(source, source.data)
    source.leave_out("An embedded file is not read.", "object", range(1, document.n_objects + 1))
    return document.flow.finish(source)


class _Document(Walker):
    def __init__(self) -> None:
        super().__init__(Flow())
        self.n_objects = 0
        self._style = ""
        self._hidden_styles: set[str] = set()

    def start(self, tag: str, attributes: Attributes) -> None:
        """Two names mean different things in different namespaces."""
        super().start({_DRAWING_TITLE: "desc", _DATE_FIELD: "span"}.get(tag, tag), attributes)

    def enter(self, name: str, attributes: Attributes) -> AtEnd:
        if name in _DIVERTED:
            return self.diverted(_DIVERTED[name])
        if (
            name in ("p", "h", "span")
            and attribute(attributes, "style-name") in self._hidden_styles
        ):
            return self.diverted(HIDDEN)
        match name:
            case "p":
                return self.block()
            case "h":
                level = attribute(attributes, "outline-level")
                return self.heading(int(level) if level.isdecimal() else 1)
            case "s" | "tab" | "line-break":
                self.flow.add(_CHARACTERS[name])
            case "section" if attribute(attributes, "display") == "none":
                return self.diverted(HIDDEN)
            case "hidden-text" if attribute(attributes, "is-hidden") == "true":
                self.flow.add(attribute(attributes, "string-value"), HIDDEN)
                return self.diverted(MACHINERY)
            case "image":
                self.flow.add_picture()
                return self.diverted()
            case "object" | "object-ole":
                self.n_objects += not self.flow.is_aside
                return self.diverted(MACHINERY)
            case "style":
                self._style = attribute(attributes, "name")
                if attribute(attributes, "parent-style-name") in self._hidden_styles:
                    self._hidden_styles.add(self._style)
            case "text-properties" if self._style and (shown := attribute(attributes, "display")):
                self._hidden_styles.discard(self._style)
                if shown == "none":
                    self._hidden_styles.add(self._style)
        return None
