"""What the live camera goes by. Lengths are in card lengths, areas in square ones, and shares from 0 to 1."""

from dataclasses import dataclass


@dataclass
class Thresholds:
    # Seconds.
    settle: float = 0.29  # a place that has been still for this long can be read
    pace: float = 0.15  # between readings, while something moves
    faint_pace: float = 1.0  # between readings of changes that are too faint to be motion
    held: float = 0.5  # a card that lies still under fingers for this long has been laid
    swap: float = 1.0  # a card that was wholly hidden for this long may have been swapped
    resting: float = 2.0  # a hand that hides nothing holds its area up for this long
    focus: float = 3.0  # the longest wait for a sharp picture
    patience: float = 5.0  # after which the display says why an area is held up
    background: float = 10.0  # after which a thing that is no hand is part of the table

    # Seconds, of a source.
    retry: float = 1.0  # between tries to open it
    stall: float = 3.0  # with no frame, after which it is lost
    opening: float = 12.0  # the same, while it is being opened
    frozen: float = 3.0  # of one frame repeated by a camera that has noise
    grainy: float = 4.0  # of noise, by when a denoiser has come to rest
    reopen: tuple[float, float] = 10.0, 120.0  # a camera without noise that repeats: at first, and later

    # Lengths.
    finger: float = 0.12
    pushed: float = 0.1  # a piece that has gone further than this has moved
    in_place: float = 0.2  # two readings of a piece that lies still are nearer than this
    nudge: float = 0.6  # a piece that is pushed no further keeps its id
    token: float = 0.4  # a token's width, on a table that has shown no card
    line: float = 0.15  # a piece whose centre is this near an area's edge lies on its line
    card_sizes: tuple[float, float] = 0.7, 1.5  # a back, or an unread card, is within these
    token_sizes: tuple[float, float] = 0.35, 0.65  # and so is an unread token, with its shadow

    # Areas.
    unread: float = 0.25  # an unnamed thing this large may be a card
    hiding: float = 0.5  # a thing this large can have a card under it

    # Shares of a piece.
    changed: float = 0.05  # the least that shows that a piece has come, gone or been touched
    touched: float = 0.15  # with this much under a hand it is held, and with this much bare it has left
    hidden: float = 0.3  # a piece with this much under a hand, or moving, cannot be judged
    covered: float = 0.5  # one that is not read lies under another that covers this much of it
    buried: float = 0.8  # and so does one that is read, at this much

    # Shares of the picture.
    wide: float = 0.3  # landmarks or changes that spread this far are not of one thing
    all_over: float = 0.8
    in_view: float = 0.75  # of an area: with less left in the picture, the camera has moved too far

    # Ratios.
    misfit: float = 0.15  # by which cards must differ from the known size to replace it
    likely: float = 0.5  # the confidence below which a face may be a back's pattern
    edged: float = 0.2  # of a change's rim: with less of it sharp, the change is one of light
    unlike: float = 1.35  # tokens that differ so much in size are of different sorts
    softer: float = 0.72  # of the usual sharpness: the lens has lost its focus
    softest: float = 0.44  # the sharpness of an edge under a Gaussian blur of a little over 2 pixels
    washed_out: float = 0.62  # ink that is this bright, against its paper, has a reflection on it
    shade: float = 2.3  # the deepest shadow
    exposure: float = 3.0  # the most that a camera's own adjustments change the light
    tint: float = 1.45  # and the most that they change one colour against another

    # Levels of an 8-bit picture, and pixels of a thumbnail.
    noise: int = 8
    black: int = 26
    odd: int = 60  # by which a thing's colours and their spread, all added up, differ from the table round it
    dark_paper: int = 85
    tremble: float = 8.0
    smallest_card: int = 90  # in pixels of the full picture

    twist: float = 4.0  # degrees, by which a knock may turn the picture

    # Readings: how many are taken of a doubtful piece, and how many may miss one that nobody saw come.
    looks: int = 3


THRESHOLDS = Thresholds()
