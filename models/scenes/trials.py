"""The judges' lessons: what the two networks make of a scene, beside what is really in it."""

from dataclasses import dataclass, replace

import numpy as np

from overhand.models.scenes.canvas import CardTruth, Scene
from overhand.models.scenes.paint import Rng, log_uniform, pick
from overhand.models.scenes.supply import Supply
from overhand.vision.crops import Pyramid
from overhand.vision.geometry import shared_area, spots
from overhand.vision.recognition.candidates import Candidates, Verdict
from overhand.vision.recognition.detector import Detector
from overhand.vision.recognition.labels import GLYPH, GLYPHS, SUIT, SUITS, Found, Shown
from overhand.vision.recognition.proposals import Rows
from overhand.vision.recognition.reader import Reader, Witnesses
from overhand.vision.recognition.search import search
from overhand.vision.recognition.tokens import radii
from overhand.vision.recognition.voting import MEANINGS, meaning_of

NOBODY = -1
DOUBTED = 0.3  # the reader's probability that a letter is none that it knows
UNMARKED = -100  # a case that either answer would suit


@dataclass(frozen=True)
class Trial:
    size: tuple[int, int]
    cards: list[CardTruth]
    of_cards: Witnesses
    owners: Rows  # the card that each of those is really of
    of_tokens: Witnesses
    are_tokens: Rows


def trial(rng: Rng, supply: Supply, detector: Detector, reader: Reader, best_height: float) -> Trial:
    height = log_uniform(rng, 55, 200) if rng.random() < 0.9 else rng.uniform(200, 520)
    side = int(np.clip(height * rng.uniform(2.6, 4.5), 256, max(512, height * 1.6))) // 32 * 32
    scene = supply.scene(rng, side, height, float(np.clip(height / 130, 0.6, 1.5)))
    expected = pick(rng, (None, height * rng.uniform(0.8, 1.25)))
    # As a corner of a larger picture, it also gets the looks from too far away that a real one does.
    more = 0 if expected else int(max(height * rng.uniform(2, 12) - side, 0))
    pyramid = Pyramid(np.pad(scene.picture, ((0, 0), (0, more), (0, 0))))
    read = reader.read(pyramid, search(detector, pyramid, best_height, expected).proposals)
    read = read[read.places.real < side]
    of_cards, of_tokens = read.cards_and_tokens()
    return Trial(
        (side, side),
        [replace(it, print=replace(it.print, picture=np.zeros(0))) for it in scene.cards],
        of_cards,
        _owners(of_cards, scene),
        of_tokens,
        _tokens(of_tokens, scene),
    )


def shaken(rng: Rng, tried: Trial) -> Trial:
    """The same trial as it may go on a real table, where the networks miss more and are less sure."""
    missed, shyness = pick(rng, (0, 0.1, 0.25)), rng.uniform(0.65, 1.1)

    def humbled(read: Witnesses) -> Witnesses:
        scores = np.minimum(read.scores * shyness * rng.uniform(0.85, 1.15, len(read)), 1)
        return replace(read, scores=scores, logits=read.logits + rng.normal(0, 0.3, read.logits.shape))

    cards, tokens = humbled(tried.of_cards), humbled(tried.of_tokens)
    kept, order = np.argsort(-cards.strengths), np.argsort(-tokens.strengths)
    kept = kept[rng.random(len(kept)) >= missed]
    return Trial(
        tried.size, tried.cards, cards[kept], tried.owners[kept], tokens[order], tried.are_tokens[order]
    )


def all_alike(tried: Trial) -> Trial:
    """The same trial with one name on every card, so that only their places can tell two copies apart."""
    logits, names = tried.of_cards.logits.copy(), np.s_[GLYPH.start : SUIT.stop]
    logits[tried.owners != NOBODY, names] = logits[0, names]
    return replace(tried, of_cards=replace(tried.of_cards, logits=logits))


def _owners(read: Witnesses, scene: Scene) -> Rows:
    owners = np.full(len(read), NOBODY)
    indices = [
        (n, index.stem)
        for n, card in enumerate(scene.cards)
        for index in card.indices
        if index.visible > 0.25
    ]
    if indices:
        top, bottom = spots(np.array([stem for _, stem in indices])).T
        ends = spots(read.stems)
        misses = (abs(ends[:, :1] - top) + abs(ends[:, 1:] - bottom)) / abs(bottom - top)
        found = (read.sorts == Found.INDEX) & (misses.min(axis=1) < 0.9)
        owners[found] = np.array([n for n, _ in indices])[misses.argmin(axis=1)[found]]
    centres = spots(np.reshape([card.outline.mean(axis=0) for card in scene.cards], (-1, 2)))
    for witness in np.flatnonzero(read.sorts == Found.FACE):
        near = np.flatnonzero(abs(centres - read.places[witness]) < 0.5 * read.heights[witness]).tolist()
        fits = [(min(shared_area(read.outlines[witness], scene.cards[n].outline)), n) for n in near]
        # Of cards that lie on one another, the outline is the top one's.
        good = [
            (fit + scene.cards[n].visible / 3, n)
            for fit, n in fits
            if fit > 0.6 and scene.cards[n].visible > 0.05
        ]
        owners[witness] = max(good)[1] if good else NOBODY
    return owners


def _tokens(read: Witnesses, scene: Scene) -> Rows:
    """Each real token is the strongest witness's that is on it."""
    real = np.zeros(len(read), int)
    for token in scene.tokens:
        low, high = spots(token.box)
        radius = ((high - low).real + (high - low).imag) / 4
        fits = (abs(read.places - (low + high) / 2) < 0.6 * radius) & (
            abs(np.log(radii(read) / radius)) < 0.5
        )
        real[np.flatnonzero(fits & (real == 0))[:1]] = 1
    return real


def verdicts(tried: Trial, found: Candidates) -> Rows:
    """The right answer for each candidate. A card that was found twice is the stronger candidate's."""
    answers, taken = [], {NOBODY}
    for n, members in enumerate(found.members):
        shares = np.bincount(tried.owners[members] + 1, tried.of_cards.strengths[members])
        shares[0] *= 0.3
        owner = int(shares.argmax()) - 1
        name = MEANINGS[found.votes.ranks[n].argmax()], SUITS[found.votes.suits[n].argmax()]
        doubted = tried.of_cards.shown[members, Shown.STRANGE_INDEX].max() > DOUBTED
        answers.append(
            Verdict.NO_CARD if owner in taken else _verdict(tried.cards[owner], name, doubted, tried.size)
        )
        taken.add(owner)
    return np.array(answers, int)


def _verdict(card: CardTruth, name: tuple[tuple[str, ...], str], doubted: bool, size: tuple[int, int]) -> int:
    print_, indexed = card.print, max((index.visible for index in card.indices), default=0)
    if print_.shown is Shown.BACK:
        return Verdict.BACK if card.visible > 0.15 else UNMARKED
    if print_.shown is not Shown.FACE:
        # With no index, only its shape tells a card from the things round the table.
        if (abs(card.outline / size - 0.5).max(axis=1) > 0.5).sum() > 1:
            return Verdict.NO_CARD
        answer = Verdict.JOKER if print_.shown is Shown.JOKER else Verdict.STRANGE
        return answer if card.visible > 0.3 else UNMARKED
    if indexed < 0.25 and card.visible < 0.75:
        return Verdict.NO_CARD
    if print_.glyph not in GLYPHS:
        # From those that fooled the reader, the judge would learn only how often our scenes hold one.
        return Verdict.STRANGE if doubted else UNMARKED
    return Verdict.AS_NAMED if name == (meaning_of(print_.glyph), print_.suit) else Verdict.MISNAMED
