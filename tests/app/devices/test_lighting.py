from itertools import combinations, pairwise

import pytest

from overhand.app.devices.lighting import Fader, Scene
from overhand.app.devices.seating import seat_stretches
from overhand.app.devices.virtual import virtual_stretches
from overhand.engine.view import Light

TIMES = [step / 20 for step in range(240)]
CUES = {light: Scene(("Ana",), (light,)) for light in Light} | {
    "paused": Scene(("Ana",), (Light.WIN,), paused=True)
}


def greys(scene, leds):
    """The cue with its hue taken away."""
    return [max(pixel) / 255 for now in TIMES for pixel in scene.frame(leds, now)]


@pytest.mark.parametrize("leds", [1, 2, 3, 5, 20])
def test_cues_differ_by_more_than_hue(leds):
    seen = {cue: greys(scene, leds) for cue, scene in CUES.items()}
    for one, other in combinations(seen, 2):
        difference = max(abs(a - b) for a, b in zip(seen[one], seen[other], strict=True))
        assert difference > 0.1, (one, other)
    assert [cue for cue, levels in seen.items() if not max(levels)] == [Light.AWAY]


def flashes_a_second(levels):
    """A flash is a rise and a fall."""
    slopes = [b > a for a, b in pairwise(levels) if a != b]
    return sum(a != b for a, b in pairwise(slopes)) / 2 / TIMES[-1]


def test_no_cue_flashes_fast_nor_does_one_that_flickers():
    for scene in CUES.values():
        for led in range(5):
            assert flashes_a_second(greys(scene, 5)[led::5]) <= 0.6
    fader, flicker = Fader(), (CUES[Light.SPOTLIGHT], CUES[Light.IDLE])
    levels = [max(fader.frame(flicker[step // 3 % 2], 1, now)[0]) for step, now in enumerate(TIMES)]
    assert 0 < flashes_a_second(levels) <= 1.25


def test_the_strip_is_shared_in_seat_order_until_everyone_has_a_stretch():
    shared = [(0, range(3)), (1, range(3, 6)), (2, range(6, 10))]
    assert seat_stretches((), ("Ana", "Bo", "Cy"), 10) == shared
    assert seat_stretches(("Bo", "Ana"), ("Ana", "Bo", "Cy"), 10) == shared


def test_stretches_follow_names_and_neighbours_join():
    owners = ("bo", None, "Ana", "Ana", "Gone", "Bo")
    assert seat_stretches(owners, ("Ana", "Bo"), 12) == [(1, range(2)), (0, range(4, 8)), (1, range(10, 12))]


def test_asking_lights_one_stretch_alone():
    frame = Scene(("Ana",), (Light.WIN,), asking=(1, 3)).frame(9, 0)
    assert [any(pixel) for pixel in frame] == [False] * 3 + [True] * 3 + [False] * 3


def test_fewer_leds_than_seats():
    assert Scene(("Ana", "Bo"), (Light.IDLE, Light.SPOTLIGHT)).frame(1, 0) == ((255, 214, 160),)


@pytest.mark.parametrize("cue", CUES)
def test_virtual_lights_show_what_a_strip_would(cue):
    [stretch] = virtual_stretches(CUES[cue])
    assert stretch.light == cue
    halfway = [f"#{pixel.hex}" for pixel in CUES[cue].frame(5, stretch.seconds / 2)]
    assert [cell[len(cell) // 2] for cell in stretch.cells] == halfway
