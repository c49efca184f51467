"""Train and export the two networks. Only this package needs PyTorch and ultralytics."""

import os

# Read when ultralytics is imported: no analytics, no look-ups, no installs and no trusting pickles.
os.environ.update(YOLO_OFFLINE="1", YOLO_AUTOINSTALL="false", YOLO_VERBOSE="false", ULTRALYTICS_SAFE_LOAD="1")
