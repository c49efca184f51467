"""Fit the three judges to what a trained detector and reader make of fresh scenes."""

from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path

import numpy as np
import torch
from torch.nn import functional

from overhand.models.scenes.paint import Rng
from overhand.models.scenes.supply import Supply
from overhand.models.scenes.trials import NOBODY, UNMARKED, Trial, all_alike, shaken, trial, verdicts
from overhand.models.training.loop import Report, stream
from overhand.vision.recognition.candidates import Verdict, candidates
from overhand.vision.recognition.detector import Detector
from overhand.vision.recognition.joining import Pairs, affinities, pairs, traits
from overhand.vision.recognition.judges import Judge, Judges
from overhand.vision.recognition.manifest import DETECTOR, JUDGES, READER, Manifest, Thresholds
from overhand.vision.recognition.naming import named
from overhand.vision.recognition.proposals import Rows
from overhand.vision.recognition.reader import Reader, softmax
from overhand.vision.recognition.runtime import Network
from overhand.vision.recognition.tokens import token_cases

BENCH, WIDTH = 4, 64
BATCH, PASSES, MOST_STEPS = 256, 20, 9000
# Real tables differ from ours, so a judge is kept from leaning on fine distinctions.
BLUR, DECAY = 0.06, 0.1
TWINS = 16  # one table in so many is shown again with every card alike


def _fitted(lessons: Sequence[tuple[Rows, Rows]], choices: int) -> Judge:
    cases, answers = (torch.from_numpy(np.concatenate(part)) for part in zip(*lessons, strict=True))
    layers = [
        (torch.randn(BENCH, inputs + 1, outputs) / (3 * inputs) ** 0.5).requires_grad_()
        for inputs, outputs in pairwise((cases.shape[1], WIDTH, WIDTH, choices))
    ]
    steps = min(PASSES * len(cases) // BATCH + 300, MOST_STEPS)
    optimiser = torch.optim.AdamW(layers, weight_decay=DECAY, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 8e-3, steps, pct_start=0.1)
    for _ in range(steps):
        batch = torch.randint(len(cases), (BENCH, BATCH))
        flow = cases[batch] + BLUR * torch.randn(BATCH, cases.shape[1])
        for depth, layer in enumerate(layers):
            flow = layer[:, -1:].baddbmm(flow.relu() if depth else flow, layer[:, :-1])
        optimiser.zero_grad()
        torch.autograd.backward(
            functional.cross_entropy(
                flow.flatten(0, 1), answers[batch].flatten().long(), ignore_index=UNMARKED
            )
        )
        optimiser.step()
        schedule.step()
    return Judge(tuple(layer.detach().numpy() for layer in layers))


def _one_card(tried: Trial, near: Pairs) -> tuple[Rows, Rows]:
    first, second = tried.owners[near.first], tried.owners[near.second]
    return near.cases, (first == second) & (first != NOBODY)


def fit_judges(trials: Sequence[Trial]) -> Judges:
    """Each judge learns on what the one before it hands on."""
    rng = np.random.default_rng(0)
    trials = [*trials, *(shaken(rng, it) for it in trials)]
    with_cards = [(it, own, pairs(it.of_cards, own)) for it in trials if len(own := traits(it.of_cards))]
    twins = [all_alike(it) for it, _, _ in with_cards[::TWINS]]
    same = [_one_card(it, near) for it, _, near in with_cards]
    same += [_one_card(it, pairs(it.of_cards, traits(it.of_cards))) for it in twins]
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
