"""The one rule for a cell: whether it is a number, a date, a gap or a word, and its value."""

import math
import re
import unicodedata
from datetime import datetime, timedelta
from functools import lru_cache
from typing import Literal, NamedTuple

from gdtui.text.words import plain

NAN = math.nan
DECIMALS = (".", ",")
DATE_ORDERS = ("dmy", "mdy")
MICROSECONDS_A_DAY = 86_400_000_000
FIRST_SHORT_YEAR = 69  # of the 1900s, until the rest of the column has its say

GAPS = frozenset(
    {"", "na", "n/a", "n.a.", "<na>", "nan", "-nan", "+nan", "nat", "null", "none", "missing"}
    | {"?", "-", "--", ".", "..", "...", "\\n", "#n/a", "#na", "#nv", "#name?"}
)
CURRENCIES = (
    *"$€£¥₩₹₽\\円元원",  # cp932 shows a backslash as a yen sign
    *("US$", "R$", "USD", "EUR", "JPY", "GBP", "CHF", "kr", "zł"),
)
UNITS = (
    r"(?:[kcmμn]?m|ft|in|mi|yd)[23]?|[kmμ]?g|lbs?|oz|[mμn]?s|sec|min|hrs?|h|days?|years?|yrs?"
    r"|m?[lL]|°[CF]?|[kM]?Wh?|[kMG]?Hz|[khM]?Pa|bar|[km]?V|mA|[kKMGT]B|km/h|m/s|mph|ppm|pcs|dB"
    r"|USD|EUR|JPY|GBP|CHF|kr|zł|円|元|원|人|個|件|回|歳|点|分|秒|時間|年|[$€£¥₩₹₽%]"
)

_SHEET_ERROR = re.compile(r"#[\w/]+!")
_STRAY = re.compile("\x1b\\[[0-9;]*m|[\x00\x1a\u200b\u200e\u200f\ufeff]")
_DASHES = str.maketrans("−–—‐‑’", "-----'")
_WITHOUT_MARK = re.compile(r"[-+]?(?:\d+(?:e[-+]?\d+)?|inf(?:inity)?)", re.I | re.A)
_CLEAR_POINT = re.compile(r"[-+]?\d*\.(?:\d\d?|\d{4,})(?:[eE][-+]?\d+)?", re.A)
# The commonest cells are known to be values without working out which.
_SURE_VALUE = re.compile(
    r" *-?\d+(?:[.,]\d+)? *"
    r"|[12]\d{3}-(?:0[1-9]|1[0-2])-(?:0[1-9]|1\d|2[0-8])(?:[ T](?:[01]\d|2[0-3])(?::[0-5]\d){2})?",
    re.A,
)
_DRESSED = re.compile(
    r"(?P<before>[-+▲△]?) ?(?P<money>(?:US|R)?[$€£¥₩₹₽\\]|USD|EUR|JPY|GBP|CHF)? ?"
    r"(?P<sign>[-+]?)(?P<bracket>\()?(?P<digits>[.,]?\d(?:[\d.,' ]*\d)?[.,]?)"
    rf"(?:[eED](?P<exponent>[-+]?\d{{1,4}}))?(?(bracket)\))(?P<after>-?) ?(?P<unit>{UNITS})?",
    re.A,
)
_GROUPED = {
    # Groups of two before the last are the Indian way: 12,34,567.
    ".": re.compile(
        r"(\d*|[1-9]\d{0,2}(?:[,' ]\d{3})+|[1-9]\d?(?:,\d\d)+,\d{3})(?:\.(\d*))?",
    ),
    ",": re.compile(r"(\d*|[1-9]\d{0,2}(?:[.' ]\d{3})+)(?:,(\d*))?"),
}
_NOT_DIGITS = str.maketrans("", "", ".,' ")

_EPOCH = datetime(1970, 1, 1)
_LAST = datetime(9999, 12, 31, 23, 59, 59)
_MONTH_NAMES = (
    "january januar janvier enero",
    "february februar février febrero",
    "march märz mrz mars marzo",
    "april avril abril",
    "may mai mayo",
    "june juni juin junio",
    "july juli juillet julio",
    "august août agosto",
    "september sept septembre septiembre",
    "october oktober octobre octubre",
    "november novembre noviembre",
    "december dezember décembre diciembre",
)
MONTHS = {
    spelling: month
    for month, names in enumerate(_MONTH_NAMES, 1)
    for name in names.split()
    for spelling in (name, name[:3])
    if spelling != "jui"
}
_TIME = (
    r"(?:(?:T|,? )(?P<hour>\d\d?):(?P<minute>[0-5]\d)(?::(?P<second>[0-5]\d(?:[.,]\d+)?))?"
    r" ?(?P<half>[AP]M)? ?(?:Z|UTC|GMT)?(?:(?P<zone>[-+]\d\d):?(?P<zone_minute>\d\d)?)?)?"
)
_NAME = r"(?P<month>[^\W\d]{3,10})\.?"
_YEAR = r"(?P<year>\d{4}|\d\d)"
_RECENT_YEAR = r"(?P<year>(?:1[89]|20)\d\d)"
_DATE_FORMS = (
    r"(?P<year>\d{4})(?P<mark>[-/.])(?P<month>\d\d?)(?P=mark)(?P<day>\d\d?)",
    rf"(?P<day>\d\d?)(?P<either>[-/])(?P<month>\d\d?)(?P=either){_YEAR}",
    # With points the day always comes first. 1.2.10 is a version, not a date.
    rf"(?!\d\.\d+\.\d\d$)(?P<day>\d\d?)\. ?(?P<month>\d\d?)\. ?{_YEAR}",
    r"(?P<year>\d{4})[年년] ?(?P<month>\d\d?)[月월](?: ?(?P<day>\d\d?)[日일])?",
    rf"(?P<day>\d\d?)(?:st|nd|rd|th|\.)?[- /]?{_NAME},?[- /]?{_YEAR}",
    rf"{_NAME} (?P<day>\d\d?)(?:st|nd|rd|th)?,? (?P<year>\d{{4}})",
    r"(?P<year>[12]\d{3})[-/](?P<month>\d\d)",
    rf"{_NAME}[- ](?P<year>\d{{4}})",
)
_LATER_FORMS = (
    rf"{_RECENT_YEAR}(?:/|[- ]?M)(?P<month>\d\d?)",
    rf"(?P<month>\d\d)/{_RECENT_YEAR}",  # 1/2000 is a fraction
    rf"{_RECENT_YEAR}[- ]?Q(?P<quarter>[1-4])",
    rf"Q(?P<quarter>[1-4])[- /]{_RECENT_YEAR}",
    rf"{_RECENT_YEAR}[- ]{_NAME}(?:[- ](?P<day>\d\d?))?",
    rf"(?P<bare>){_NAME}-(?P<year>\d\d)",  # as a spreadsheet shows a month
    rf"{_NAME} +(?P<day>\d\d?){_TIME} (?:[A-Z]{{3,4}} )?{_RECENT_YEAR}",  # as `date` prints it
)
_WEEKDAY = r"(?:(?:mon|tues?|wed(?:nes)?|thu(?:rs)?|fri|sat(?:ur)?|sun)(?:day)?,? )?"
# One test that spares most cells the forms above, and most files the time to compile them.
_MAYBE_DATE = re.compile(
    rf"(?i:{_WEEKDAY})(?:"
    r"\d+[-/年년]|\d{4} ?[A-Z]|Q\d|\d\d?\. ?\d\d?\.|\d\d?\.? ?[^\W\d]{2}|[^\W\d]{3,10}\.?[- ]+\d)"
)


class Stored(str):
    """A number that a file holds as a number, so that no decimal mark can change it."""


class Cell(NamedTuple):
    """A cell's value under each convention (DECIMALS or DATE_ORDERS); NaN where it is invalid."""

    kind: Literal["number", "date", "clock", "gap", "word"]
    values: tuple[float, float] = (NAN, NAN)
    unit: str = ""  # a time of day has its colons here, and Mar-25 has "month"
    short_year: bool = False


_GAP = Cell("gap")
_WORD = Cell("word")


def tidy(text: str) -> str:
    """A name or a word without the padding and invisible characters that exports leave."""
    return unicodedata.normalize("NFC", " ".join(plain(_STRAY.sub("", text)).split()))


def normalised(text: str) -> str:
    """A cell with plain digits, signs and spaces in place of their look-alikes."""
    if not (text.isascii() and text.isprintable()):
        text = unicodedata.normalize("NFKC", tidy(text)).translate(_DASHES).replace("∞", "inf")
    return text.strip()


@lru_cache(maxsize=1 << 14, typed=True)  # the first rows are looked at several times
def read_cell(text: str) -> Cell:
    if isinstance(text, Stored) or _WITHOUT_MARK.fullmatch(text):
        value = float(text)
        return _GAP if math.isnan(value) else Cell("number", (value, value))
    if _CLEAR_POINT.fullmatch(text):
        return Cell("number", (float(text), NAN))
    # A raised digit is an exponent or a footnote: 10² must not become 102.
    if not text.isascii() and re.search("[0-9][¹²³⁰-⁹₀-₉①-⑳]", text):
        return _WORD
    text = normalised(text)
    if text.lower() in GAPS or _SHEET_ERROR.fullmatch(text):
        return _GAP
    if _WITHOUT_MARK.fullmatch(text):
        return read_cell(text)
    return _as_number(text) or _as_date(text) or _WORD


def same_unit(first: str, second: str) -> bool:
    """A plural is the same unit, but ms is not the plural of m."""
    short, long = sorted((first, second), key=len)
    return short == long or (len(short) > 1 and long == short + "s")


def is_value(text: str) -> bool:
    return bool(_SURE_VALUE.fullmatch(text)) or read_cell(text).kind in ("number", "date")


def is_word(text: str) -> bool:
    return not _SURE_VALUE.fullmatch(text) and read_cell(text).kind == "word"


def read_number(text: str, decimal: str = ".") -> float:
    """The value of a cell, which is NaN if it is not a number."""
    cell = read_cell(text)
    return cell.values[DECIMALS.index(decimal)] if cell.kind == "number" else NAN


def read_date(text: str, order: str | None = None) -> float:
    """The days since 1970, or NaN if the text is no date, or is two and no order is given."""
    cell = read_cell(text)
    if cell.kind != "date":
        return NAN
    if order:
        return cell.values[DATE_ORDERS.index(order)]
    readings = {value for value in cell.values if not math.isnan(value)}
    return readings.pop() if len(readings) == 1 else NAN


def date_text(days: float) -> str:
    """The ISO form, with the time of day only where there is one."""
    # A zone can carry the first or last date past the calendar's end.
    first, last = ((end - _EPOCH) / timedelta(milliseconds=1) for end in (datetime.min, _LAST))
    moment = _EPOCH + timedelta(milliseconds=min(max(round(days * 86_400_000), first), last))
    return moment.isoformat(" ").removesuffix(" 00:00:00")


def _as_number(text: str) -> Cell | None:
    bracketed = text.startswith("(") and text.endswith(")")
    match = _DRESSED.fullmatch(text[1:-1].strip() if bracketed else text)
    if not match:
        return None
    signs = "(" * bracketed + "".join(
        match[part] or "" for part in ("before", "sign", "bracket", "after")
    )
    if len(signs) > 1:
        return None
    sign = "" if signs in ("", "+") else "-"
    unit = match["unit"] or match["money"] or ""
    exponent = int(match["exponent"] or 0) - 2 * (unit == "%")

    def under(decimal: str) -> float:
        parts = _GROUPED[decimal].fullmatch(match["digits"])
        # Nobody groups thousands before an exponent, so 1.200e3 has a decimal point.
        if not parts or (match["exponent"] and parts[1] and not parts[1].isdigit()):
            return NAN
        return float(f"{sign}0{parts[1].translate(_NOT_DIGITS)}.{parts[2] or 0}e{exponent}")

    return _if_valid(Cell("number", (under("."), under(",")), unit))


def match_date(text: str) -> re.Match[str] | None:
    """The parts of a normalised cell that has the form of a date."""
    if not _MAYBE_DATE.match(text):
        return None
    return _match(text, _DATE_FORMS + _LATER_FORMS, _WEEKDAY)


def is_later_form(text: str) -> bool:
    """Whether a date is in a form that format 1 took for a word."""
    return not _match(normalised(text), _DATE_FORMS)


def _match(text: str, forms: tuple[str, ...], before: str = "") -> re.Match[str] | None:
    timed = (before + (form if _TIME in form else form + _TIME) for form in forms)
    return next(filter(None, (re.fullmatch(form, text, re.I) for form in timed)), None)


def _as_date(text: str) -> Cell | None:
    if not (match := match_date(text)):
        return None
    parts = match.groupdict()
    day = parts.get("day") or "1"
    month = parts.get("month") or str(3 * int(parts["quarter"]) - 2)
    days = _days(parts, month, day)
    swapped = _days(parts, day, month) if "either" in parts else days
    unit = "month" if "bare" in parts else ""
    return _if_valid(Cell("date", (days, swapped), unit, len(parts["year"]) == 2))


def _days(parts: dict[str, str], month: str, day: str) -> float:
    year = int(parts["year"])
    if len(parts["year"]) == 2:
        year += 2000 if year < FIRST_SHORT_YEAR else 1900
    hour = int(parts["hour"] or 0)
    if parts["half"]:
        hour = hour % 12 + 12 * (parts["half"].upper() == "PM")
    try:
        month_number = int(month) if month.isdigit() else MONTHS[month.lower()]
        moment = datetime(year, month_number, int(day), hour, int(parts["minute"] or 0))
    except (KeyError, ValueError):
        return NAN
    seconds = (moment - _EPOCH) // timedelta(seconds=1)
    if zone := parts["zone"]:
        seconds -= int(zone) * 3600 + int(zone[0] + (parts["zone_minute"] or "0")) * 60
    microseconds = round(float((parts["second"] or "0").replace(",", ".")) * 1e6)
    return float(seconds * 10**6 + microseconds) / MICROSECONDS_A_DAY


def _if_valid(cell: Cell) -> Cell | None:
    return None if all(map(math.isnan, cell.values)) else cell
