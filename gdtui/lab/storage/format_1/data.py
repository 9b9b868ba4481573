"""Format 1's data entry, as format 2 has it. What is malformed is left for loading to name."""

from typing import Any

from gdtui.lab.storage.fields import Entry

# Format 1 passed over any other key in these objects, and format 2 may give it a meaning.
_TABLE_KEYS = ("name", "example", "columns", "notes", "lines")
_FILE_KEYS = ("name", "example", "path", "sha256", "reading", "piped")
_COLUMN_KEYS = ("name", "kind", "named", "values", "clock", "doubt")


def with_todays_data(document: Entry) -> Entry:
    return document | {"data": _data(document.get("data"))}


def _data(data: Any) -> Any:
    if not isinstance(data, dict):
        return data
    if "columns" in data:
        table = _only(data, _TABLE_KEYS)
        if isinstance(data["columns"], list):
            table["columns"] = [_only(column, _COLUMN_KEYS) for column in data["columns"]]
        return table
    file = _only(data, _FILE_KEYS)
    reading = data.get("reading") or {}
    if "path" in data and isinstance(reading, dict):
        # Format 1 took no number for a missing value's code, and its fits must stay as they were.
        file["reading"] = reading | {"missing": "none", "format_1": True}
    return file


def _only(entry: Any, keys: tuple[str, ...]) -> Any:
    if not isinstance(entry, dict):
        return entry
    return {key: value for key, value in entry.items() if key in keys}
