"""Read dates as people write them into ISO 8601, as precise as the source.

General date parsers fill in missing parts and guess the order of day and month. Here nothing is
made up, and the order comes from the whole column or from the user.
"""

import re
import unicodedata
from datetime import date, datetime, timedelta
from functools import cache
from typing import NamedTuple

from rtm.reading.report import Question
from rtm.reading.settings import ReadSettings

_CLOCK = re.compile(
    r"(?:t|(?<!\d))\d{1,2}:\d\d(?::\d\d(?:[.,]\d+)?)?\s*(?:[ap]m|z)?\s*(?:[-+]\d\d(?::?\d\d)?\b)?"
    r"|(?:gmt|utc) ?[-+−]\d\d?(?::?\d\d)?"
    r"|(?<=\d{4} )\d\d?\.\d\d\.\d\d\b"
)
_ISO_DAY = re.compile(r"(\d{4})-(\d\d)-(\d\d)(?:[T ]\d\d:[\d:.+Z-]+)?")
_TICKS = re.compile(r"(-?)(\d{7,19}|0)(?:\.\d+)?")
_COMPACT_MOMENT = re.compile(r"((?:19|20)\d{6})t?\d{6}z?")
_FIGURES = re.compile(r"\d+")
_WORDS = re.compile(r"[^\W\d_]{3,}")
_WHOLE_NUMBER = re.compile(r"(\d+|\d[,.' ]\d{3})(?:[.,]0+)?")
_LINK_OR_FILE = re.compile(r"://|\.[a-z]{3,4}$")
_MONTH_LANGUAGES = "en de fr es it pt nl sv da nb pl ru tr".split()
_SPREADSHEET_EPOCH, _UNIX_EPOCH = datetime(1899, 12, 30), datetime(1970, 1, 1)


class Spelling(NamedTuple):
    year: int
    month: int | None = None
    day: int | None = None
    either_order: bool = False
    """The month and day are as written, and may be the other way round."""
    short_year: bool = False


def read_dates(
    values: list[str], settings: ReadSettings, column: str
) -> tuple[dict[str, str | None], list[Question]]:
    """Each distinct value's date, or None. A value that awaits an answer is not in the result."""
    spellings = _spell_all(values)
    unordered = {value: each for value, each in spellings.items() if each and each.either_order}
    order = settings.date_order or _evident_order(list(unordered.values()))
    dates: dict[str, str | None] = {}
    questions: dict[str, Question] = {}
    for value, spelling in spellings.items():
        if spelling is None:
            dates[value] = None
            continue
        year, month, day, either_order, short_year = spelling
        waiting = []
        if short_year and settings.century is None:
            waiting.append(_which_century(column, value, year))
        elif short_year and settings.century:
            year = settings.century + (year - settings.century) % 100
        if either_order and month and day:
            if order is None and month != day and max(month, day) <= 12:
                waiting.append(_which_order(column, value, month, day))
            elif order == "day-first" or (order is None and month > 12):
                month, day = day, month
        for question in waiting:
            questions.setdefault(question.setting, question)
        if not waiting:
            dates[value] = _iso(year, month, day)
    return dates, list(questions.values())


def dates_among(values: list[str], named: bool) -> list[Spelling | None]:
    """Each value's date, if it is one: beyond doubt, unless the column is `named` as dates."""

    def is_evident(value: str, spelling: Spelling) -> bool:
        if _WHOLE_NUMBER.fullmatch(value) or _TICKS.fullmatch(value):
            return len(value.removesuffix(".0")) == 4 and 1500 <= spelling.year < 2100
        if spelling.short_year:
            return "/" in value
        is_day = spelling.day is not None and 1000 <= spelling.year < 2200
        return is_day and not _LINK_OR_FILE.search(value)

    spellings = _spell_all(values)
    return [
        each if (each := spellings[value]) and (named or is_evident(value, each)) else None
        for value in values
    ]


def date_in_name(name: str) -> str | None:
    """The date in a path such as "1901/a.txt" or "minutes 2019-03-04.docx"."""
    found = re.findall(
        r"(?<![^\W_])(1[5-9]\d\d|20\d\d)(?:[-_./](\d\d)(?:[-_./](\d\d))?)?(?!\d)", name
    )
    if not found:
        return None
    year, month, day = found[-1]
    # "2019-03" may as well be the third file of 2019.
    return (day and _iso(int(year), int(month), int(day))) or year


def _spell_all(values: list[str]) -> dict[str, Spelling | None]:
    """Unix time has one unit throughout a column, which its longest number shows."""
    distinct = dict.fromkeys(values)
    ticks = {
        value: found
        for value in distinct
        if (found := _TICKS.fullmatch(value)) and not _COMPACT_MOMENT.fullmatch(value)
    }
    n_digits = max((len(found[2]) for found in ticks.values()), default=0)
    if n_digits < 9:
        return {value: _spell(value) for value in distinct}
    per_second = 1000 ** sum(n_digits > most for most in (10, 14, 17))
    return {
        value: _day(_UNIX_EPOCH, int(found[1] + found[2]) // per_second // 86_400)
        if (found := ticks.get(value))
        else _spell(value)
        for value in distinct
    }


def _day(epoch: datetime, n_days: int) -> Spelling | None:
    try:
        moment = epoch + timedelta(n_days)
    except OverflowError:
        return None
    return Spelling(moment.year, moment.month, moment.day)


def _spell(value: str) -> Spelling | None:
    if len(value) > 80 or not _FIGURES.search(value):
        return None
    if iso := _ISO_DAY.fullmatch(value):
        return Spelling(int(iso[1]), int(iso[2]) or None, int(iso[3]) or None)
    value = unicodedata.normalize("NFKC", value).lower().strip(" '")
    if whole := _COMPACT_MOMENT.fullmatch(value) or _WHOLE_NUMBER.fullmatch(value):
        return _spell_number(re.sub(r"\D", "", whole[1]))
    value = _CLOCK.sub(" ", value)
    if re.search(r"\bb\.?c\b|\bbce\b|^-|[令平昭]", value):
        return None
    figures = _FIGURES.findall(value)
    numbers = list(map(int, figures))
    years = [index for index, figure in enumerate(figures) if len(figure) in (3, 4)]
    months = [_months()[word] for word in _WORDS.findall(value) if word in _months()]
    if months:
        # The last, since "mar" is also Tuesday in French and Spanish.
        if len(years) == 1 and len(numbers) <= 2:
            year = numbers.pop(years[0])
            return Spelling(year, months[-1], numbers[0] if numbers else None)
        if not years and len(numbers) == 2:
            return Spelling(numbers[1], months[-1], numbers[0], short_year=True)
        return None
    if len(numbers) == 3 and years == [0]:
        return Spelling(numbers[0], numbers[1] or None, numbers[2] or None)
    if len(numbers) == 3 and years in ([], [2]) and len(figures[2]) in (2, 3, 4):
        return Spelling(numbers[2], numbers[0], numbers[1], True, short_year=not years)
    if len(numbers) == 2 and len(years) == 1:
        year, other = numbers[years[0]], numbers[1 - years[0]]
        # Otherwise a span ("1848–49"), a quarter or a week.
        is_month = 1 <= other <= 12 and not re.search("[a-z]", value)
        return Spelling(year, other if is_month else None)
    if figures and len(figures[0]) == 4 and len(years) == len(figures) <= 2:
        return Spelling(numbers[0])
    return None


def _spell_number(digits: str) -> Spelling | None:
    """A year, 19481122, 194811, or a spreadsheet's count of days."""
    number = int(digits)
    if len(digits) in (3, 4):
        return Spelling(number)
    if len(digits) == 2:
        return Spelling(number, short_year=True)
    if len(digits) in (6, 8) and 1000 <= int(digits[:4]) < 2200:
        return Spelling(int(digits[:4]), int(digits[4:6]) or None, int(digits[6:] or 0) or None)
    return _day(_SPREADSHEET_EPOCH, number) if len(digits) == 5 else None


def _iso(year: int, month: int | None, day: int | None) -> str | None:
    try:
        full = date(year, 1 if month is None else month, 1 if day is None else day).isoformat()
    except (ValueError, OverflowError):
        return None
    return full[: 4 if month is None else 7 if day is None else 10]


def _evident_order(spellings: list[Spelling]) -> str | None:
    """The only order that fits every date, if there is one."""
    day_first = any((spelling.month or 0) > 12 >= (spelling.day or 0) for spelling in spellings)
    month_first = any((spelling.day or 0) > 12 >= (spelling.month or 0) for spelling in spellings)
    if day_first == month_first:
        return None
    return "day-first" if day_first else "month-first"


def _which_order(column: str, value: str, first: int, second: int) -> Question:
    as_day_first, as_month_first = (
        f"{day} {date(2000, month, 1):%B}" for day, month in ((first, second), (second, first))
    )
    return Question(
        "date_order",
        f"The dates in {column} are ambiguous: is {value} on {as_day_first} or {as_month_first}?",
        {
            f"{as_day_first} (day first)": "day-first",
            f"{as_month_first} (month first)": "month-first",
        },
    )


def _which_century(column: str, value: str, year: int) -> Question:
    return Question(
        "century",
        f"The years in {column} have two digits, as in {value}: which hundred years are meant?",
        {f"{start} to {start + 99}": start for start in (1800, 1900, 1950, 2000)},
    )


@cache
def _months() -> dict[str, int]:
    """Month names in several languages, whole and shortened, from ICU."""
    from icu4py.messageformat import MessageFormat

    months = {"sept": 9}
    for language in _MONTH_LANGUAGES:
        names = MessageFormat("{d,date,MMMM} {d,date,MMM} {d,date,LLLL}", language)
        for month in range(1, 13):
            for name in _WORDS.findall(names.format({"d": datetime(2000, month, 15)}).lower()):
                months.setdefault(name, month)
    return months
