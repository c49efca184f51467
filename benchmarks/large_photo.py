"""Peak memory of `overhand read` on a 118-megapixel photo: `python -m benchmarks.large_photo [FORMAT...]`.

It needs Linux. The exit status is 1 if a format that can be decoded smaller takes more than the target.
"""

import json
import os
import subprocess
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

SIZE = 13568, 8700
TARGET_MB = 500
UPPER, LOWER = "7S 9D 10C", "8H 10S JD"
SAVED_AS: dict[str, dict[str, Any]] = {
    "jpeg": {"format": "JPEG", "quality": 90},
    "png": {"format": "PNG", "compress_level": 1},
    "tiff": {"format": "TIFF", "compression": "tiff_lzw"},
    "webp": {"format": "WEBP", "method": 0},
    "progressive": {"format": "JPEG", "quality": 90, "progressive": True},
    "bmp": {"format": "BMP"},
}
DECODED_WHOLE = ("progressive", "bmp")


def save(path: Path) -> None:
    import cv2
    from PIL import Image

    from overhand.models.scenes.staged import DrawnTable

    picture = DrawnTable().row(UPPER, 170).row(LOWER, 440).picture
    Image.fromarray(cv2.resize(picture[..., ::-1], SIZE)).save(path, **SAVED_AS[path.name])


def read(path: Path, *flags: str) -> float:
    command = [sys.executable, "-c", "from overhand.app.cli.main import run; run()", "read", "--json"]
    began = time.monotonic()
    with subprocess.Popen([*command, str(path), *flags], stdout=subprocess.PIPE) as process:
        assert process.stdout
        cards = {entry["card"] for entry in json.loads(process.stdout.read())["cards"]}
        megabytes = os.wait4(process.pid, 0)[2].ru_maxrss * 1024 / 1e6
    right = len(cards & {*UPPER.split(), *LOWER.split()})
    name = " ".join([path.name, *flags[:1]])
    print(f"{name:<16} {megabytes:5.0f} MB {time.monotonic() - began:5.1f} s  {right} of 6 cards", flush=True)
    return megabytes


def main(*formats: str) -> int:
    peaks = []
    with TemporaryDirectory() as folder:
        for name in formats or SAVED_AS:
            path = Path(folder, name)
            # A child's peak starts from its parent's size, so this process never holds the picture.
            with ProcessPoolExecutor(1) as pool:
                pool.submit(save, path).result()
            peak = read(path)
            peaks += [] if name in DECODED_WHOLE else [peak]
            peaks += [read(path, "--annotate", folder)] if name == "jpeg" else []
    return max(peaks, default=0) > TARGET_MB


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
