"""What the downloads of news databases share."""

import re
from collections import defaultdict
from collections.abc import Iterable

from rtm.reading.content import Text
from rtm.reading.dates import dates_among

COPYRIGHT = re.compile(r"(?i)copyright\b|©|\(c\)")

_WORD = r"[^\W\d_]{3,12}+"
# After a weekday, perhaps: "March 10, 2021", "10. März 2021", "10 de marzo de 2021", "March 2021".
_DATE = re.compile(
    rf"(?:{_WORD},? (?:den |le )?)??(?P<date>(?P<day>{_WORD}\.? \d\d?,? \d{{4}}"
    rf"|\d\d?(?:\.|er)? (?:de )?{_WORD}\.?,? (?:de )?\d{{4}}|\d{{4}} ?[-年] ?\d\d? ?[-月] ?\d\d?)"
    rf"|{_WORD},? \d{{4}})(?!\d)"
)


def find_date(lines: list[str]) -> tuple[int, str] | None:
    """The last line that opens with a date, and the date. One with a day is preferred."""
    found = [
        (bool(date["day"]), at, date["date"])
        for at, line in enumerate(lines)
        if (date := _DATE.match(line))
        and not COPYRIGHT.match(line)
        and any(dates_among([date["date"]], named=True))
    ]
    return max(found)[1:] if found else None


def article(body: str, fields: Iterable[tuple[str, str]]) -> Text:
    values = defaultdict(list)
    for name, value in fields:
        if value.strip():
            values[name.lower()].append(" ".join(value.split()))
    date = values.pop("date", [""])[0]
    return Text(body.strip(), {name: "; ".join(given) for name, given in values.items()}, date=date)


def filled_lines(text: str) -> list[str]:
    return [" ".join(line.split()) for line in text.split("\n") if line.strip()]
