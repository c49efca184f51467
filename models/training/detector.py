"""The YOLO detector: built, scored and exported by ultralytics."""

from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import cv2
import numpy as np
import onnx
import torch
from numpy.typing import NDArray
from onnx.helper import make_node, make_tensor_value_info
from onnx.numpy_helper import from_array, to_array
from torch import Tensor, nn
from torch.nn import functional
from ultralytics.cfg import get_cfg
from ultralytics.engine.exporter import Exporter
from ultralytics.nn.tasks import PoseModel
from ultralytics.utils.loss import v8PoseLoss

from overhand.models.scenes.paint import Rng
from overhand.models.scenes.supply import Supply
from overhand.models.scenes.tiles import SIDE, Targets, Tile, tile, tile_card_height
from overhand.vision.geometry import Picture, points_at
from overhand.vision.recognition.labels import Found

DEFINITION = Path(__file__).with_name("detector.yaml")
GAINS = {"box": 2.5, "cls": 1.0, "dfl": 0.5, "pose": 5.0, "kobj": 0.0}
HANDS_GAIN = 10


class KeypointDistance(nn.Module):
    """Distance relative to the box. The stock loss goes flat on keypoints as far away as a card's centre."""

    def forward(self, predicted: Tensor, true: Tensor, applies: Tensor, area: Tensor) -> Tensor:
        weights = predicted.new_tensor([2, 2, 0.8, 0.6, 0.4, 3, 2.5, 2.5])
        squared = (predicted[..., :2] - true[..., :2]).square().sum(-1) / area.clamp(min=1)
        return ((squared + 0.02**2).sqrt() * applies * weights).mean()


class Detector:
    name = "detector"
    showings, wait = 3, 250  # a tile is turned anew each time
    learning_rate = 4e-3
    # All but the last layer of each head, and the decoding.
    quantised = r"/model\.(\d|1[0-6])/|/model\.17/cv\d\.\d/cv\d\.\d\.[01]/"
    # ultralytics expects its settings and losses to be hung on these after they are built.
    network: Any
    _criterion: Any

    def __init__(self, device: torch.device) -> None:
        self._device = device
        self.network = PoseModel(str(DEFINITION), verbose=False).to(device)
        self.network.args = get_cfg(overrides=GAINS)
        self.network.names = {found.value: found.name.lower() for found in Found}
        self._criterion = v8PoseLoss(self.network, tal_topk=7)
        self._criterion.keypoint_loss = KeypointDistance()
        # Hands, the last class, are scored cell by cell instead.
        self._criterion.nc = self._criterion.assigner.num_classes = int(Found.HAND)

    @staticmethod
    def lessons(rng: Rng, supply: Supply) -> list[Tile]:
        heights = [tile_card_height(rng) for _ in range(5)]
        return [tile(supply.scene(rng, SIDE, height, 0.85)) for height in heights]

    @staticmethod
    def inputs(lessons: Sequence[Tile]) -> NDArray[Any]:
        return np.array([cv2.cvtColor(lesson.picture, cv2.COLOR_BGR2BGRA) for lesson in lessons])

    def _turned(self, pictures: Sequence[Picture]) -> Tensor:
        """Each by a quarter more than the one before it."""
        stacked = torch.from_numpy(np.stack(pictures)).to(self._device)
        for quarters in (1, 2, 3):
            stacked[quarters::4] = stacked[quarters::4].rot90(quarters, (1, 2))
        return stacked

    def losses(self, rng: Rng, tiles: Sequence[Tile]) -> dict[str, Tensor]:
        numbers = np.repeat(np.arange(len(tiles)), [len(it.targets.found) for it in tiles])
        targets = Targets.together([it.targets for it in tiles]).turned(numbers % 4)
        # ultralytics counts from a pixel's corner, and our geometry from its middle.
        boxes = np.clip(points_at(targets.boxes) + 0.5, 0, SIDE) / SIDE
        points = np.nan_to_num(points_at(targets.keypoints) + 0.5) / SIDE
        batch = {
            "batch_idx": numbers,
            "cls": targets.found,
            "bboxes": np.hstack([boxes.mean(axis=1), np.ptp(boxes, axis=1)]),
            "keypoints": np.dstack([points, np.isfinite(targets.keypoints)]),
        }
        predicted = self.network(self._turned([it.picture for it in tiles]).permute(0, 3, 1, 2) / 255)
        with torch.autocast(self._device.type, enabled=False):
            exact = {key: predicted[key].float() for key in ("boxes", "scores", "kpts")}
            exact["scores"], hands = exact["scores"][:, : Found.HAND], exact["scores"][:, Found.HAND]
            truth = {
                key: torch.tensor(value, dtype=torch.float32, device=self._device)
                for key, value in batch.items()
            }
            box, pose, _, found, edges = self._criterion({**predicted, **exact}, truth)[0] / len(tiles)
            masks = self._turned([it.hands for it in tiles])
            cells = torch.cat([masks.flatten(1), functional.avg_pool2d(masks, 2).flatten(1)], dim=1)
            missed = functional.binary_cross_entropy_with_logits(
                hands, cells.nan_to_num(), cells.isfinite().float()
            )
        return {"box": box + edges, "keypoints": pose, "class": found, "hands": missed * HANDS_GAIN}

    def export(self, target: Path) -> None:
        options = {"format": "onnx", "dynamic": True, "imgsz": SIDE, "opset": 17, "device": "cpu"}
        with TemporaryDirectory() as folder:
            # The exporter writes beside the checkpoint that the model claims to come from.
            self.network.pt_path, self.network.task = str(Path(folder) / "detector.pt"), "pose"
            model = onnx.load(Exporter(overrides=options)(model=self.network))
        _take_bgra_bytes(model.graph)
        onnx.save(model, target)


def _take_bgra_bytes(graph: onnx.GraphProto) -> None:
    """ONNX Runtime's fast 8-bit convolution wants its channels last, and in fours."""
    planes = graph.input.pop().name
    first = next(node for node in graph.node if planes in node.input)
    kernel = next(tensor for tensor in graph.initializer if tensor.name == first.input[1])
    kernel.CopyFrom(from_array(np.pad(to_array(kernel), ((0, 0), (0, 1), (0, 0), (0, 0))), kernel.name))
    graph.input.append(make_tensor_value_info("pixels", onnx.TensorProto.UINT8, ["n", "height", "width", 4]))
    graph.initializer.extend(
        [from_array(np.array(1 / 255, np.float32), "unit"), from_array(np.array(0, np.uint8), "black")]
    )
    graph.node.insert(0, make_node("Transpose", ["pixels"], ["byte_planes"], perm=[0, 3, 1, 2]))
    graph.node.insert(1, make_node("DequantizeLinear", ["byte_planes", "unit", "black"], [planes]))
