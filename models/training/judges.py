"""Fit the three judges to what a trained detector and reader make of fresh scenes."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from torch import nn
from torch.nn import functional

from overhand.models.scenes.paint import Rng
from overhand.models.scenes.supply import Supply
from overhand.models.scenes.trials import NOBODY, UNMARKED, Trial, shaken, trial, verdicts
from overhand.models.training.loop import Report, stream
from overhand.vision.recognition.candidates import Verdict, candidates
from overhand.vision.recognition.detector import Detector
from overhand.vision.recognition.joining import affinities, pairs, traits
from overhand.vision.recognition.judges import Judge, Judges
from overhand.vision.recognition.manifest import DETECTOR, JUDGES, READER, Manifest, Thresholds
from overhand.vision.recognition.naming import named
from overhand.vision.recognition.proposals import Rows
from overhand.vision.recognition.reader import Reader, softmax
from overhand.vision.recognition.runtime import Network
from overhand.vision.recognition.tokens import token_cases

WIDTH, BATCH, PASSES, MOST_STEPS = 64, 512, 30, 9000
# Real tables differ from ours, so a judge is kept from leaning on fine distinctions.
BLUR, DECAY = 0.06, 0.1


def _fitted(lessons: Sequence[tuple[Rows, Rows]], choices: int) -> Judge:
    cases, answers = (torch.from_numpy(np.concatenate(part)) for part in zip(*lessons, strict=True))
    layers = [nn.Linear(cases.shape[1], WIDTH), nn.Linear(WIDTH, WIDTH), nn.Linear(WIDTH, choices)]
    network = nn.Sequential(layers[0], nn.ReLU(), layers[1], nn.ReLU(), layers[2])
    steps = min(PASSES * len(cases) // BATCH + 300, MOST_STEPS)
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=DECAY, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 8e-3, steps, pct_start=0.1)
    for _ in range(steps):
        batch = torch.randint(len(cases), (BATCH,))
        logits = network(cases[batch] + BLUR * torch.randn(BATCH, cases.shape[1]))
        optimiser.zero_grad()
        torch.autograd.backward(
            functional.cross_entropy(logits, answers[batch].long(), ignore_index=UNMARKED)
        )
        optimiser.step()
        schedule.step()
    return Judge(tuple(torch.vstack([it.weight.T, it.bias]).detach().numpy() for it in layers))


def fit_judges(trials: Sequence[Trial]) -> Judges:
    """Each judge learns on what the one before it hands on."""
    rng = np.random.default_rng(0)
    trials = [*trials, *(shaken(rng, it) for it in trials)]
    with_cards = [(it, own, pairs(it.of_cards, own)) for it in trials if len(own := traits(it.of_cards))]
    same = [
        (near.cases, (it.owners[near.first] == it.owners[near.second]) & (it.owners[near.first] != NOBODY))
        for it, _, near in with_cards
    ]
    pair, gathered = _fitted(same, 2), []
    for it, own, near in with_cards:
        affinity = affinities(len(own), near, pair)
        gathered.append((it, candidates(it.of_cards, own, affinity, it.of_tokens, it.size)))
    card, limits = (
        _fitted([(found.cases, verdicts(it, found)) for it, found in gathered], len(Verdict)),
        Thresholds(),
    )
    cards = {id(it): named(it.of_cards, found, softmax(card(found.cases)), limits) for it, found in gathered}
    tokens = [
        (token_cases(it.of_tokens, cards.get(id(it), []), it.size), it.are_tokens)
        for it in trials
        if len(it.of_tokens)
    ]
    return Judges(pair, card, _fitted(tokens, 2))


def train_judges(model: Path, supply: Supply, scenes: int, seed: int, report: Report) -> None:
    """Add judges to a model folder that holds both networks."""
    manifest, threads = Manifest(), torch.get_num_threads()
    detector = Detector(Network(model / DETECTOR, 1), manifest.thresholds.propose)
    reader, trials = Reader(Network(model / READER, 1)), []

    def tried(rng: Rng) -> list[Trial]:
        return [trial(rng, supply, detector, reader, manifest.card_height)]

    for batch in stream(tried, seed + 1, range(scenes), threads if threads > 1 else 0):
        trials += batch
        report(len(trials), {})
    torch.manual_seed(seed)
    fit_judges(trials).save(model / JUDGES)
