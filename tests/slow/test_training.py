"""A few real training steps, so that the way to new weights cannot rot."""

import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import torch

from overhand.app.cli.main import main
from overhand.models.scenes.stock import Sources, gather
from overhand.models.scenes.supply import Supply
from overhand.models.shipped import MODEL
from overhand.models.training.export import load_weights
from overhand.models.training.recipe import TRAINEES
from overhand.vision.recogniser import Recogniser
from overhand.vision.recognition.manifest import JUDGES
from overhand.vision.recognition.runtime import Network
from tests.pictures import names, two_rows

SEEDS = Path(__file__).parents[2] / "models" / "seeds"


def train(out, steps, *flags, judge_scenes=0):
    lengths = [
        "--detector-steps",
        steps,
        "--reader-steps",
        steps,
        "--judge-scenes",
        judge_scenes,
        "--drawn-faces",
        30,
    ]
    assert main([str(word) for word in ("train", "--out", out, *lengths, *flags)]) == 0
    return [torch.load(out / f"{name}.checkpoint") for name in ("detector", "reader")]


def same_weights(a, b):
    return all(torch.equal(a["weights"][key], b["weights"][key]) for key in a["weights"])


def test_training_on_drawn_cards_alone_is_seeded_and_resumes(tmp_path, capsys):
    first, again = train(tmp_path / "a", 3), train(tmp_path / "b", 3)
    assert all(map(same_weights, first, again))
    assert "reader 3/3" in capsys.readouterr().out
    assert all(map(same_weights, first, train(tmp_path / "a", 3, "--seed", 9))), "nothing was left to do"
    resumed = train(tmp_path / "a", 5)
    assert [checkpoint["step"] for checkpoint in resumed] == [5, 5]
    assert not any(map(same_weights, first, resumed))
    assert not Recogniser(tmp_path / "a" / "model").recognise(np.zeros((99, 99, 3), np.uint8)).cards


def test_training_on_from_the_shipped_weights_exports_a_model_that_reads(tmp_path):
    train(tmp_path, 2, "--start-from", SEEDS, judge_scenes=200)
    assert (tmp_path / "model" / JUDGES).read_bytes() != (MODEL / JUDGES).read_bytes()
    assert names(
        Recogniser(tmp_path / "model").recognise(two_rows("7S 9D", "8H JD").picture)
    ) == dict.fromkeys(["7S", "9D", "8H", "JD"], 1)


@pytest.mark.parametrize(("name", "scores"), [("detector", np.s_[:, 4:9]), ("reader", np.s_[:])])
def test_the_seeds_are_the_shipped_weights(name, scores, recogniser):
    rng, trainee = np.random.default_rng(0), TRAINEES[name](torch.device("cpu"))
    load_weights(trainee, SEEDS / f"{name}.pt")
    batch = trainee.inputs(trainee.lessons(rng, Supply(gather(rng, Sources(), 30), recogniser.detector)))
    planes = batch[..., :3].transpose(0, 3, 1, 2) / np.float32(255) if name == "detector" else batch
    with torch.no_grad():
        outputs = trainee.network.eval()(torch.from_numpy(planes))
    exact = (outputs[0] if name == "detector" else outputs).numpy()[scores]
    shipped = Network(MODEL / f"{name}.onnx", 1)(batch)[scores]
    assert np.corrcoef(exact.ravel(), shipped.ravel())[0, 1] > 0.985


def test_ultralytics_stays_offline_outside_pytest():
    probe = "import overhand.models.training.detector, ultralytics.utils as u; print(u.ONLINE, u.AUTOINSTALL)"
    bare = {key: value for key, value in os.environ.items() if not key.startswith(("YOLO", "PYTEST"))}
    printed = subprocess.run(
        [sys.executable, "-c", probe], env=bare, capture_output=True, text=True, check=True
    )
    assert printed.stdout.split()[-2:] == ["False", "False"]


def test_a_wrong_folder_is_refused_before_any_training(tmp_path, capsys):
    assert main(["train", "--out", str(tmp_path), "--art", str(tmp_path / "nowhere")]) == 2
    assert "decks does not exist" in capsys.readouterr().err


def test_a_share_of_the_starting_weights_is_averaged_into_those_that_are_exported(tmp_path):
    trained = train(tmp_path, 2, "--start-from", SEEDS, "--keep", 0.25)[1]["weights"]
    start, exported = (torch.load(it / "reader.pt")["weights"] for it in (SEEDS, tmp_path / "seeds"))
    key = "layers.0.1.running_var"
    assert not torch.allclose(start[key].float(), trained[key], rtol=0.002)
    assert torch.allclose(exported[key].float(), trained[key].lerp(start[key].float(), 0.25), rtol=0.001)
