"""Each way of installing, into a new environment outside the checkout."""

import json
import subprocess
import sys
import venv
from pathlib import Path

import pytest

from tests.pictures import two_rows

ROOT = Path(__file__).parents[2]


def run(*words, cwd):
    done = subprocess.run([str(word) for word in words], cwd=cwd, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def sources(tmp_path_factory):
    """Built from the last commit, so that a file left out of git is noticed."""
    folder = tmp_path_factory.mktemp("build")
    run("git", "clone", ROOT, "clone", cwd=folder)
    run(sys.executable, "-m", "build", "--outdir", folder, "clone", cwd=folder)
    return {
        "wheel": next(folder.glob("*.whl")),
        "sdist": next(folder.glob("*.tar.gz")),
        "git": f"git+{ROOT.as_uri()}",
    }


@pytest.mark.parametrize("source", ["wheel", "sdist", "git"])
def test_a_new_install_scores_a_photo_without_pytorch(sources, source, tmp_path):
    venv.create(tmp_path / "env", with_pip=True)
    scripts = tmp_path / "env" / Path(sys.executable).parent.name
    run(scripts / "pip", "install", "--no-compile", sources[source], cwd=tmp_path)
    assert "torch" not in run(scripts / "pip", "list", cwd=tmp_path)
    photo = two_rows().save(tmp_path / "table.jpg")
    verdict = run(scripts / "overhand", "score", "sex-magic", "--photo", photo, "--json", cwd=tmp_path)
    assert json.loads(verdict)["outcome"] == "win"
