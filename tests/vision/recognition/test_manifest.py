import shutil

import pytest

from overhand.engine.errors import BadInputError
from overhand.models.shipped import MODEL
from overhand.vision.recogniser import Recogniser
from overhand.vision.recognition.manifest import MANIFEST, Manifest, read_manifest


def test_the_shipped_model_fits_in_ten_megabytes_and_has_the_thresholds_that_training_writes():
    assert sum(file.stat().st_size for file in MODEL.iterdir()) <= 10_000_000
    assert read_manifest(MODEL) == Manifest()


@pytest.mark.parametrize(
    ("file", "content", "cause"),
    [
        (MANIFEST, '{"format": 2}', "format"),
        (MANIFEST, "{", "Invalid JSON"),
        (MANIFEST, '{"interface": {"suits": ["C", "D", "H", "S"]}}', "other labels"),
        ("reader.onnx", "not a network", "reader.onnx"),
        ("judges.npz", "not weights", "judges.npz"),
    ],
)
def test_a_model_folder_that_cannot_be_used_is_refused(tmp_path, file, content, cause):
    shutil.copytree(MODEL, tmp_path, dirs_exist_ok=True)
    (tmp_path / file).write_text(content)
    with pytest.raises(BadInputError, match=cause):
        Recogniser(tmp_path)
