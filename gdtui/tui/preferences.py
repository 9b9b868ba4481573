"""The chosen theme and glyphs, remembered in one file."""

import json
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path

import platformdirs

from gdtui.lab.storage.files import replacing
from gdtui.records import frozen_value


@frozen_value
class Preferences:
    theme: str = "dark"
    glyphs: str = "unicode"

    @classmethod
    def load(cls) -> "Preferences":
        """A missing or damaged file means the defaults."""
        with suppress(OSError, ValueError, AttributeError):
            saved = json.loads(_path().read_bytes())
            theme = "light" if saved.get("theme") == "light" else "dark"
            return cls(theme, "ascii" if saved.get("glyphs") == "ascii" else "unicode")
        return cls()

    def save(self) -> None:
        with suppress(OSError):  # replacing names the cause
            _path().parent.mkdir(parents=True, exist_ok=True)
        with replacing(_path()) as file:
            file.write(json.dumps(asdict(self)) + "\n")


def _path() -> Path:
    return platformdirs.user_config_path("gdtui") / "preferences.json"
