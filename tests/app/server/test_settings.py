import json
import os
from pathlib import Path

import pytest

from overhand.app.settings import SettingsFile, UnreadableSettingsError

GOLDEN = (Path(__file__).parent / "settings-1.json").read_text(encoding="utf-8")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_the_first_format_is_read_however_an_editor_saved_it(tmp_path, encoding):
    path = tmp_path / "settings.json"
    path.write_text(GOLDEN, encoding=encoding, newline="\r\n")
    SettingsFile(path).change(turn=90)
    stored = json.loads(path.read_bytes())
    assert {key: stored[key] for key in json.loads(GOLDEN)} == json.loads(GOLDEN) | {"turn": 90}
    assert os.name == "nt" or path.stat().st_mode & 0o077 == 0


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "cannot be read"),
        (GOLDEN[:80], "cannot be read"),
        ("[" * 100_000, "cannot be read"),
        ('{"theme": "dark"}', "not Overhand's"),
        (GOLDEN.replace("180", "45"), "turn"),
        ('{"format": 2, "hologram": true}', "newer Overhand"),
    ],
    ids=["empty", "cut short", "nested", "foreign", "wrong value", "newer"],
)
def test_an_unusable_file_is_refused_by_name_and_untouched(tmp_path, text, cause):
    path = tmp_path / "settings.json"
    path.write_text(text, encoding="utf-8")
    with pytest.raises(UnreadableSettingsError, match=cause) as refusal:
        SettingsFile(path)
    assert str(path) in str(refusal.value)
    assert path.read_text(encoding="utf-8") == text
