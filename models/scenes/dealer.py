"""Deal a random table: cards apart, in rows, piled and fanned, among everything else."""

from collections.abc import Iterator
from dataclasses import replace

from overhand.models.scenes.camera import photograph
from overhand.models.scenes.canvas import Canvas, Scene
from overhand.models.scenes.counters import Counter
from overhand.models.scenes.layouts import Viewpoint, apart, cascade, column, fan, pile, rows, viewpoint
from overhand.models.scenes.paint import Rng, hsv, log_uniform, pick, shade
from overhand.models.scenes.reaching import with_hands
from overhand.models.scenes.scatter import lay_board, lay_low_stacks, lay_on_cards, lay_tokens
from overhand.models.scenes.sprites import CardSprite
from overhand.models.scenes.stock import Stock
from overhand.models.scenes.surfaces import felt, table_top
from overhand.vision.geometry import length


def _shuffled(rng: Rng, stock: Stock, *, one_deck: bool) -> Iterator[CardSprite]:
    """A card seldom lies beside its twin, and the judges should not expect it to."""
    while True:
        deck = pick(rng, stock.decks) if one_deck else [pick(rng, stock.faces)]
        for number in rng.permutation(len(deck)):
            yield from [deck[number]] * (1 + (rng.random() < 0.03))


def _lay_cards(rng: Rng, canvas: Canvas, view: Viewpoint, stock: Stock) -> None:
    for _ in range(1 + int(rng.random() < min(0.3 * view.reach, 0.7))):
        layout = pick(rng, (*[apart] * 6, rows, rows, fan, fan, fan, cascade, cascade, column, column, pile))
        # A hand is nearly always from one deck, which keeps the corners of a fan alike.
        faces = _shuffled(rng, stock, one_deck=rng.random() < (0.75 if layout is fan else 0.4))
        backs, aspect = pick(rng, (0, 0, 0, 0.05, 0.1, 0.2, 0.3, 0.8)), rng.uniform(0.63, 0.73)
        back, places = pick(rng, stock.backs), list(layout(rng, view))
        # As in patience, where the lowest cards of a column lie face down.
        patience = rng.random() < {cascade: 0.15, column: 0.8}.get(layout, 0)
        buried = pick(rng, (len(places) - 1, int(rng.integers(len(places) + 1)))) if patience else 0
        for number, place in enumerate(places):
            choice = rng.random()
            card: CardSprite = back if choice < backs or number < buried else next(faces)
            if choice > 0.89:
                card = pick(rng, stock.oddities)
            outline = view.outline(place, (aspect * 2 + card.print.aspect) / 3, 1)
            # Real cards curl.
            outline += rng.normal(
                0, pick(rng, (0.004, 0.008, 0.016)) * length(outline[3] - outline[0]), (4, 2)
            )
            canvas.lay_card(card, outline, rng.uniform(0.9, 1.02))
        if layout in (apart, rows) and rng.random() < 0.14:
            lay_on_cards(rng, canvas, view, stock, [centre for centre, _ in places])


def _lay_clutter(rng: Rng, canvas: Canvas, view: Viewpoint, stock: Stock) -> None:
    thing, height = pick(rng, stock.clutter)
    canvas.lay_clutter(thing, view.outline(view.somewhere(rng), height * thing.width / thing.height, height))


def _stackable(rng: Rng, stock: Stock) -> Counter:
    return pick(rng, [it for it in stock.tokens if it.stackable] or stock.tokens)


def deal(rng: Rng, stock: Stock, side: int, card_height: float, softness: float = 1) -> Scene:
    """A photographed square of table, `side` pixels wide, on which a card is about `card_height` tall."""
    choice, counter = rng.random(), pick(rng, stock.tokens)
    if low := choice > 0.955:
        counter = _stackable(rng, stock)
    view = viewpoint(rng, side, card_height, low=low)
    shadow = rng.normal(0, card_height / 140, 2)
    # On a sheet of paper, a token must be told from a pip by its own looks.
    paper = hsv(rng.random(), rng.uniform(0, 0.1), rng.uniform(0.6, 0.95))
    # And a table of the colour of skin must be told from an arm by its shape.
    plain = pick(
        rng, (paper, paper, hsv(rng.uniform(0, 0.12), rng.uniform(0.2, 0.9), rng.uniform(0.3, 0.95)))
    )
    if choice > 0.82 and rng.random() < 0.35:
        plain = shade(counter.colour, rng.uniform(0.75, 1.1))
    bare = rng.random() < (0.36 if choice > 0.82 else 0.1)
    top = felt(rng, side, side, plain) if bare else table_top(rng, stock.surfaces, side)
    canvas = Canvas(top, (shadow[0], shadow[1]), rng.uniform(0.1, 0.6))
    for _ in range(pick(rng, (0, 0, 0, 1, 1, 2, 3, 6))):
        _lay_clutter(rng, canvas, view, stock)
    if choice < 0.07:
        lay_board(rng, canvas, view, stock)
    elif choice < 0.82:
        _lay_cards(rng, canvas, view, stock)
    if low or rng.random() < (0.28 if choice < 0.82 else 0.78):
        lay_tokens(rng, canvas, view, stock, counter, 0.8 if low else pick(rng, (0, 0, 0, 0.5, 0.9, 1)))
    if rng.random() < 0.06:
        _lay_clutter(rng, canvas, view, stock)
    scene = with_hands(rng, canvas.scene(), stock.hands, card_height)
    return replace(scene, picture=photograph(rng, scene.picture, softness))


def stack_up(rng: Rng, stock: Stock) -> Scene:
    """A few chips on one another are what people stack in a game, and what is hardest to see."""
    counter, width = _stackable(rng, stock), log_uniform(rng, 26, 60)
    side, size = round(9 * width), rng.uniform(*counter.widths)
    view = viewpoint(rng, side, width / size, low=rng.random() < 0.3, upright=rng.random() < 0.8)
    shadow = rng.normal(0, width / size / 140, 2)
    canvas = Canvas(table_top(rng, stock.surfaces, side), (shadow[0], shadow[1]), rng.uniform(0.1, 0.6))
    lay_low_stacks(rng, canvas, view, counter, size)
    scene = canvas.scene()
    return replace(scene, picture=photograph(rng, scene.picture, 0.8))
