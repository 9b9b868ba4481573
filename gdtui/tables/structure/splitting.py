"""Lines to rows of text cells, and the separator that does it."""

import _csv
import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice, takewhile
from typing import NamedTuple

from gdtui.tables.values.cells import is_value, is_word
from gdtui.text.errors import InputError

SPACES = " "
# The likelier a character is to stand inside a cell, the later it comes.
_SEPARATORS = ("\t", ";", "|", ",", "，", SPACES)
_LETTER = re.compile(r"[^\W\d_eE]")
_COMMA_PAIR = re.compile(r"[-+]?\d+,(\d+)(?:[eE][-+]?\d+)?")
_PROSE = re.compile(r"#+\w* ")
_END = "\uffff"


class Row(NamedTuple):
    line: int
    cells: Sequence[str]
    text: str = ""  # the line itself, whose spaces and quotes the cells no longer show


def lines_of(text: str, most: int | None = None) -> list[str]:
    """Unlike str.splitlines, this breaks only where an editor does."""
    return list(islice(io.StringIO(text, newline=""), most))


def split_line(line: str, separator: str) -> list[str]:
    return next(_reader([line.rstrip("\r\n")], separator))


def split_rows(lines: list[str], separator: str, first: int) -> tuple[list[Row], list[str]]:
    """The rows of lines numbered from `first`, and the last lines if they end inside a quote."""
    rows: list[Row] = []
    done = 0

    def source() -> Iterator[str]:
        for index, line in enumerate(lines):
            # A quotation in the prose above a table may go on in the next line.
            is_open = index == done and '"' in line and line.count('"') % 2
            is_prose = is_open and (_PROSE.match(line) or (separator == SPACES and _is_prose(line)))
            yield line.replace('"', "") if is_prose else line
        yield _END

    reader = _reader(source(), separator)
    try:
        for cells in reader:
            if reader.line_num > len(lines):
                break
            if reader.line_num > done + 1:
                # A quote left open swallows rows until the next one, which then stands mid-cell.
                list(_reader(lines[done : reader.line_num], separator, strict=True))
            rows.append(Row(first + done, cells, lines[done]))
            done = reader.line_num
    except csv.Error:
        raise unclosed_quote(first + done) from None
    return rows, lines[done:]


def _is_prose(line: str) -> bool:
    words = line.split()
    return sum(map(is_word, words)) > len(words) * 0.7 and not line.startswith('"')


def unclosed_quote(line: int) -> InputError:
    return InputError(
        f"A quote on line {line:,} is never closed, or a cell there is too long. "
        "The file may be cut short: mend that line."
    )


def find_separator(lines: Sequence[str], decimal: str | None) -> str:
    """Of the candidates that find about the most values, one that fits a header is preferred."""
    filled = [line for line in lines if line.strip()]
    # Prose in comments would outvote a short table.
    uncommented = [line for line in filled if not line.startswith(("#", "; ", "! "))]
    if sum(bool(re.search(r"\d", line)) for line in uncommented) > 1:
        filled = uncommented
    # The last lines are past any title, and a line's start tells as much as its whole.
    sample = [line[:400] for line in filled[-60:]]
    present = [each for each in _SEPARATORS if any(each in line.strip(" ") for line in sample)]
    headed = {each: _fits_a_header(filled, each) for each in present}
    scores = {
        each: sum(_score(split_line(line, each), headed[each]) for line in sample)
        for each in present
    }
    unsplit = sum(is_value(line) for line in sample if not _COMMA_PAIR.match(line))
    best = max(scores.values(), default=0)
    good = [each for each, score in scores.items() if 2 * score >= best and score > unsplit]
    if not good:
        return "\t" if unsplit else ","
    found = max(good, key=lambda each: headed[each] and 1 + _is_even(filled, each))
    if found in ("\t", SPACES) and {"\t", SPACES} <= set(good):
        if _is_tabbed_throughout(sample):
            return "\t"
        if _tabs_only_pad(sample):
            return SPACES
    return "\t" if found == "," and _is_one_column(list(map(str.strip, filled)), decimal) else found


def _is_even(lines: Sequence[str], separator: str) -> bool:
    return len({len(split_line(line[:10_000], separator)) for line in lines[:60]}) == 1


def _is_tabbed_throughout(lines: Sequence[str]) -> bool:
    """Whether one tab parts the cells of the last rows, and of any line of words above them."""
    table = list(takewhile(lambda line: any(map(is_value, line.split()[:1])), reversed(lines)))
    above = lines[-len(table) - 1 :][0]
    even = all(line.rstrip().split("\t") == line.split() for line in table)
    return (
        bool(table) and even and "\t" in above.strip() and "\t\t" not in above and above[0] != "#"
    )


def _tabs_only_pad(lines: Sequence[str]) -> bool:
    """Whether rows that tabs leave ragged are even when spaces part their cells too."""
    data = [line for line in lines if any(map(is_value, line.split()))]
    tabbed, spaced = ({len(split_line(line, each)) for line in data} for each in ("\t", SPACES))
    joined = any(re.search(r"\d  +[-+]?\d", line) for line in data)
    return len(spaced) == 1 and (joined or (len(tabbed) > 1 and _fits_a_header(lines, SPACES)))


def _fits_a_header(lines: Sequence[str], separator: str) -> bool:
    rows = [split_line(line[:400], separator) for line in lines[:60]]
    widths = [len(cells) for cells in rows if any(map(is_value, cells))]
    width = max(widths, key=widths.count, default=0)
    return width > 1 and any(len(row) == width and not any(map(is_value, row)) for row in rows)


def _score(cells: list[str], headed: bool) -> int:
    """Two values make a row of data. Numbers left joined show a wrong separator."""
    # Under a header that fits, digits with spaces between them are a telephone number or the like.
    joined = r"\d\W*?[\t;|]" if headed else r"\d\W*?[\s;|]"
    others = [cell.strip(" ") for cell in cells if not is_value(cell)]
    if any(re.search(joined, cell) and not _LETTER.search(cell) for cell in others):
        return 0
    return min(len(cells) - len(others), 2)


def _is_one_column(lines: list[str], decimal: str | None) -> bool:
    """Whether lines such as 1,5 each hold one number with a decimal comma, rather than two."""
    pairs = [pair for line in lines if (pair := _COMMA_PAIR.fullmatch(line))]
    if not pairs or any("," in line and is_word(line) for line in lines):
        return False
    if decimal:
        return decimal == ","
    # A leading zero after the comma, or one name above, is what a single column looks like.
    padded = [pair for pair in pairs if re.match(r"0\d", pair[1])]
    if padded or (lines[0].isidentifier() and sum(map(is_word, lines)) == 1):
        raise InputError(
            f"{(padded or pairs)[0][0]} could be one number or two.",
            "decimal",
            {".": "two columns", ",": "one column, with a decimal comma"},
            fix="Give --decimal , for one column or --decimal . for two.",
        )
    return False


def _reader(lines: Iterable[str], separator: str, strict: bool = False) -> "_csv.Reader":
    source: Iterator[str] = iter(lines)
    if separator == SPACES:
        source = (line.replace("\t", " ").replace("\u3000", " ").strip() for line in lines)
    return csv.reader(source, delimiter=separator, skipinitialspace=True, strict=strict)
