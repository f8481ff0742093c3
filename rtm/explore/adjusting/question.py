"""What to compare, and what to allow for."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal, Self, get_args

from rtm._core.wording import listed
from rtm.errors import InputError

Treatment = Literal["categories", "curve", "line"]
TREATMENTS: tuple[Treatment, ...] = get_args(Treatment)


@dataclass(frozen=True)
class Question:
    """Columns go by their names, and the documents' dates by "date"."""

    compare: str
    controls: tuple[str, ...] = ()
    moderator: str | None = None
    weights: str | tuple[float, ...] | None = None
    cluster: str | None = None
    baseline: str | None = None
    """The value that the others are compared with, if not the first."""
    treat_as: tuple[tuple[str, Treatment], ...] = ()

    @classmethod
    def of(
        cls,
        compare: str,
        controls: str | Sequence[str] | None = (),
        moderator: str | None = None,
        weights: str | Sequence[float] | None = None,
        cluster: str | None = None,
        baseline: object = None,
        treat_as: Mapping[str, Any] | None = None,
    ) -> Self:
        """From arguments as people give them."""
        held = (
            (controls,)
            if isinstance(controls, str)
            else tuple(() if controls is None else controls)
        )
        for name in compare, *held, *(each for each in (moderator, cluster) if each is not None):
            if not isinstance(name, str):
                raise InputError(f"Give a column by its name, not as a {type(name).__name__}.")
        for name, treatment in (treat_as or {}).items():
            if treatment not in TREATMENTS:
                raise InputError(
                    f"“{name}” cannot be treated as {treatment!r}. "
                    f"Choose {listed(TREATMENTS, 'or')}."
                )
        if not isinstance(weights, str | None):
            try:
                weights = tuple(map(float, weights))
            except (TypeError, ValueError):
                raise InputError("Weights are a column, or a number for each document.") from None
        first = None if baseline is None else str(baseline)
        treatments = tuple(sorted((treat_as or {}).items()))
        return cls(
            compare, tuple(dict.fromkeys(held)), moderator, weights, cluster, first, treatments
        )
