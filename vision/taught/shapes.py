"""Find things that are shaped like a card, since a very strange face can pass for clutter with the model."""

import cv2
import numpy as np

from overhand.vision.geometry import Picture, Points

SIDE = 640  # pixels along the picture, as it is searched
SIZES = 0.003, 0.7  # a card's share of the picture
NARROWEST = 0.35


def card_shapes(picture: Picture) -> list[Points]:
    """Rough outlines, largest first."""
    scale = min(SIDE / max(picture.shape[:2]), 1)
    size = np.maximum(np.round(np.array(picture.shape[1::-1]) * scale), 1).astype(int).tolist()
    small = cv2.GaussianBlur(cv2.resize(picture, size), (5, 5), 0)
    edges = cv2.dilate(cv2.Canny(small, 25, 70), np.ones((2, 2), np.uint8))
    # On a patterned table the edges run together, but the paper stands out.
    _, paper = cv2.threshold(cv2.extractChannel(small, 0), 0, 255, cv2.THRESH_OTSU)
    contours = (
        it
        for mask in (edges, paper)
        for it in cv2.findContours(mask, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)[0]
    )
    sized = [it for it in contours if SIZES[0] < cv2.contourArea(it) / edges.size < SIZES[1]]
    shapes = map(_four_sided, sorted(sized, key=cv2.contourArea, reverse=True))
    return [shape / scale for shape in shapes if shape is not None]


def _four_sided(contour: Points) -> Points | None:
    """The outline where its four longest straight sides meet, if that is nearly all of it."""
    hull = cv2.convexHull(contour)
    points = cv2.approxPolyDP(hull, 0.004 * cv2.arcLength(hull, True), True)[:, 0].astype(float)
    if len(points) < 4:
        return None
    ends = np.column_stack([points, np.ones(len(points))])
    lines = np.cross(ends, np.roll(ends, -1, axis=0))
    lines = lines[np.sort(np.argsort(np.hypot(lines[:, 0], lines[:, 1]))[-4:])]
    meetings = np.cross(lines, np.roll(lines, -1, axis=0))
    outline = (meetings[:, :2] / (meetings[:, 2:] + 1e-9)).astype(np.float32)
    sides = np.linalg.norm(outline - np.roll(outline, -1, axis=0), axis=1)
    fills = cv2.isContourConvex(outline) and cv2.contourArea(contour) > 0.9 * cv2.contourArea(outline)
    if not fills or sides.min() < NARROWEST * sides.max():
        return None
    return np.asarray(np.roll(outline, int(sides[::2].sum() > sides[1::2].sum()), axis=0))
