"""What Chromium takes for a phone's camera: a film of one frame, which it reads again for every frame."""

import cv2


class FakeCamera:
    def __init__(self, path, picture):
        self._path = path
        path.touch()
        self.show(picture)
        self.switches = (
            "--use-fake-device-for-media-stream",
            "--use-fake-ui-for-media-stream",
            f"--use-file-for-fake-video-capture={path}",
        )

    def show(self, picture):
        height, width = picture.shape[:2]
        header = f"YUV4MPEG2 W{width} H{height} F15:1 Ip A1:1 C420jpeg\nFRAME\n".encode()
        with self._path.open("r+b", buffering=0) as film:
            film.write(header + cv2.cvtColor(picture, cv2.COLOR_BGR2YUV_I420).tobytes())
