"""The C source of our own board's firmware, and its build."""

import shutil
import subprocess
from pathlib import Path

SOURCE = Path(__file__).parent
_FLAGS = ("-mmcu=atmega328p", "-DF_CPU=16000000UL", "-std=gnu11", "-Os", "-Wall", "-Wextra")


class BuildError(RuntimeError):
    """The firmware could not be built."""


def _run(tool: str, *arguments: str | Path) -> None:
    if not shutil.which(tool):
        raise BuildError(
            f"{tool} is not installed. Install gcc-avr and avr-libc (Debian's names), "
            f"or open {SOURCE / 'firmware.ino'} in the Arduino IDE."
        )
    done = subprocess.run([tool, *arguments], capture_output=True, text=True, check=False)
    if done.returncode:
        raise BuildError(f"{tool} failed: {done.stderr}")


def build(folder: Path) -> Path:
    """Write overhand.elf and overhand.hex for an Uno into the folder, and return the second."""
    folder.mkdir(parents=True, exist_ok=True)
    image = folder.resolve() / "overhand.hex"
    _run("avr-gcc", *_FLAGS, *sorted(SOURCE.glob("*.c")), "-o", image.with_suffix(".elf"))
    _run("avr-objcopy", "-O", "ihex", image.with_suffix(".elf"), image)
    return image
