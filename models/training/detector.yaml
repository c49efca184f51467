# The YOLO detector, in ultralytics' model language. Its classes and keypoints are in vision/recognition/labels.py.
nc: 5
kpt_shape: [8, 3]
reg_max: 1
activation: torch.nn.ReLU() # ONNX Runtime folds it into the convolution

backbone:
  - [-1, 1, Conv, [16, 3, 2]]
  - [-1, 1, Conv, [32, 3, 2]]
  - [-1, 1, Conv, [48, 3, 2]]
  - [-1, 1, Bottleneck, [48, True, 1, [3, 3], 0.67]] # 3: stride 8
  - [-1, 1, Conv, [80, 3, 2]]
  - [-1, 1, Bottleneck, [80, True, 1, [3, 3], 0.6]] # 5: stride 16
  - [-1, 1, Conv, [128, 3, 2]]
  - [-1, 1, C3k2, [128, False, 0.5]]
  - [-1, 1, Conv, [80, 3, 1]] # 8: stride 32, which sees a whole card from its corner

head:
  - [-1, 1, nn.Upsample, [None, 2, nearest]]
  - [[-1, 5], 1, Concat, [1]]
  - [-1, 1, Conv, [64, 1, 1]]
  - [-1, 1, Conv, [64, 3, 1]] # 12: stride 16
  - [-1, 1, nn.Upsample, [None, 2, nearest]]
  - [[-1, 3], 1, Concat, [1]]
  - [-1, 1, Conv, [48, 1, 1]]
  - [-1, 1, Conv, [48, 3, 1]] # 16: stride 8
  - [[16, 12], 1, Pose, [nc, kpt_shape]]
