"""Variables, cases and sets, as the columns of the documents."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping

from rtm._core.wording import plural
from rtm.refi.elements import Element, children, guid_of, kind_of, targets, text_of
from rtm.refi.sources import Source
from rtm.refi.study import Study
from rtm.refi.supplement import DATE_VARIABLE

_CASE, _SET = "case", "set"


class Columns:
    """A document that gets several values in a column, as from two cases, has them joined."""

    def __init__(
        self, root: Element, sources: list[Source], study: Study, spelt: Callable[[str], str]
    ) -> None:
        self._study, self._spelt = study, spelt
        self._variables = {guid_of(each): each for each in children(root, "Variables", "Variable")}
        self._values: list[dict[str, dict[str, None]]] = [defaultdict(dict) for _ in sources]
        self._documents: defaultdict[str, list[int]] = defaultdict(list)
        for index, source in enumerate(sources):
            for part in source.parts:
                self._documents[guid_of(part)].append(index)
                self._give([index], list(self._values_in(part)))
        described = (text_of(each, "Description") for each in self._variables.values())
        study.left_out["Descriptions of variables"] += sum(map(bool, described))

    def metadata(self, document: int) -> dict[str, str]:
        return {name: "; ".join(values) for name, values in self._values[document].items()}

    def date_column(self) -> str | None:
        """The first variable that holds dates."""
        dated = (
            each for each in self._variables.values() if "Date" in each.get("typeOfVariable", "")
        )
        return next((str(each.get("name", "")) for each in dated), None)

    def add_cases(self, root: Element, wholly_coded: Mapping[str, list[int]]) -> None:
        """A case may name its documents, or a code that they have as wholes."""
        n_named = 0
        for case in children(root, "Cases", "Case"):
            documents = self._named_by(case, "SourceRef")
            documents += [
                d for code in targets(case, "CodeRef") for d in wholly_coded.get(code, [])
            ]
            values, name = list(self._values_in(case)), case.get("name")
            if documents:
                self._give(documents, [(_CASE, name), *values] if name else values)
                n_named += bool(name)
            else:
                self._study.left_out["Cases that have no whole document"] += 1
                self._study.left_out["Values of those cases"] += len(values)
        self._remark(n_named, _CASE)

    def add_sets(self, root: Element) -> None:
        n_kept = 0
        for each in children(root, "Sets", "Set"):
            documents = self._named_by(each, "MemberSource")
            self._give(documents, [(_SET, each.get("name", ""))])
            n_kept += bool(documents)
            if not documents or targets(each, "MemberCode") or targets(each, "MemberNote"):
                self._study.left_out["Sets of codes, memos or media"] += 1
        self._remark(n_kept, _SET)

    def _named_by(self, element: Element, kind: str) -> list[int]:
        return [index for guid in targets(element, kind) for index in self._documents.get(guid, [])]

    def _values_in(self, element: Element) -> Iterator[tuple[str, str]]:
        for each in children(element, "VariableValue"):
            guid = next(iter(targets(each, "VariableRef")), "")
            if guid not in self._variables:
                self._study.left_out["Values of variables that the file does not name"] += 1
            elif guid != DATE_VARIABLE:
                value = next((one.text for one in each if kind_of(one).endswith("Value")), "")
                yield self._variables[guid].get("name", ""), value or ""

    def _give(self, documents: list[int], values: list[tuple[str, str]]) -> None:
        for index in documents:
            for name, value in values:
                own = self._values[index][self._spelt(name)]
                if value := self._spelt(value):
                    own[value] = None

    def _remark(self, count: int, column: str) -> None:
        if count:
            self._study.remarks.append(f"The column “{column}” holds {plural(count, column)}.")
