"""Where the weights that come with Overhand are."""

from pathlib import Path

MODEL = Path(__file__).with_name("weights")
