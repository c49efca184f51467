"""A camera at an address: a video stream, or one picture for each request."""

import io
import re
import string
import time
from collections.abc import Callable, Mapping
from http.client import BadStatusLine, HTTPException, HTTPResponse
from urllib import request
from urllib.error import HTTPError
from urllib.parse import quote, unquote, urlsplit

import cv2
import numpy as np

from overhand.engine.errors import BadInputError
from overhand.vision.geometry import Picture
from overhand.vision.live.certificates import AcceptingHandler, Certificate, CertificateError, shake_hands
from overhand.vision.live.feeds import MOST_SPOILT, STOPPED, CameraError, Feed, LiveFeed

SCHEMES = ("http", "https", "rtsp", "rtsps", "rtmp")
TIMEOUT_SECONDS = 5
SNAPSHOT_SECONDS = 0.15
LARGEST_SNAPSHOT = 32 * 2**20
_JPEG, _PLAYLIST = b"\xff\xd8", b"#EXTM3U"


class Stream:
    can_freeze = True

    def __init__(self, url: str) -> None:
        scheme, rest = url.split("://", 1)
        if scheme.lower() not in SCHEMES:
            raise BadInputError(f"A camera's address must begin with {'://, '.join(SCHEMES)}://.")
        self.address = f"{scheme.lower()}://{rest}"
        # Passwords come before the host, in the path and in the query, and can hold any character.
        authority, *after = re.split(r"[/?#]", rest, maxsplit=1)
        host = authority.rpartition("@")[2]
        plain = "@" not in "".join(after) and re.fullmatch(r"([\w.-]+|\[[\w:.%]+\])(:\d+)?", host)
        self.label = f"The stream at {host}" if plain else "The stream"
        self.accepted: Mapping[str, str] = {}
        self.refused: Certificate | None = None  # what kept it from opening the last time

    def open(self) -> Feed:
        try:
            feed = self._over_http() if self.address.startswith("http") else self._by_ffmpeg()
        except CameraError as error:
            self.refused = error.certificate if isinstance(error, CertificateError) else None
            raise
        self.refused = None
        return feed

    def certificate_refusal(self) -> CertificateError | None:
        """Found out at once, and without taking the stream from another viewer."""
        try:
            if self.address.startswith("https"):
                shake_hands(_place(self.address), self.accepted, TIMEOUT_SECONDS)
        except CertificateError as error:
            self.refused = error.certificate
            return error
        except (OSError, HTTPException, ValueError):
            pass
        return None

    def _by_ffmpeg(self) -> Feed:
        limits = [cv2.CAP_PROP_OPEN_TIMEOUT_MSEC, cv2.CAP_PROP_READ_TIMEOUT_MSEC]
        settings = [value for limit in limits for value in (limit, TIMEOUT_SECONDS * 1000)]
        capture = cv2.VideoCapture(self.address, cv2.CAP_FFMPEG, settings)
        if not capture.isOpened():
            raise self._no_video()
        return LiveFeed(capture)

    def _no_video(self) -> CameraError:
        return CameraError(f"{self.label} gives no video. Check its address and password.")

    def _over_http(self) -> Feed:
        """The first answer is the one that is used, since a phone may serve only one viewer at a time."""
        try:
            fetch = _fetching(self.address, self.accepted)
            response = fetch()
            start = response.peek(len(_PLAYLIST))
        except HTTPError as error:
            error.close()
            cause = (
                "wants a name and password that it knows" if error.code in (401, 403) else "has nothing there"
            )
            raise CameraError(f"{self.label} gives no video: it {cause} (HTTP {error.code}).") from None
        except BadStatusLine:
            return self._by_ffmpeg()
        except (OSError, HTTPException, ValueError):
            raise CameraError(
                f"{self.label} does not answer. Check its address, and that it is on."
            ) from None
        kind = response.headers.get_content_maintype()
        is_file = response.length is not None and kind != "multipart"
        if kind == "image" or (is_file and start.startswith(_JPEG)):
            return _Snapshots(fetch, response)
        if is_file or start.startswith(_PLAYLIST):
            # These take further requests, which only what plays them can make.
            response.close()
            return self._by_ffmpeg()
        feed = _Piped(response)
        if not feed.capture.isOpened():
            feed.close()
            raise self._no_video()
        return feed


def _place(address: str) -> str:
    parts = urlsplit(address)
    return f"{parts.hostname}:{parts.port or 443}"


def _fetching(address: str, accepted: Mapping[str, str]) -> Callable[[], HTTPResponse]:
    parts = urlsplit(address)
    bare = parts._replace(netloc=parts.netloc.rpartition("@")[2], fragment="")
    url = quote(bare.geturl(), safe=string.punctuation)
    passwords = request.HTTPPasswordMgrWithDefaultRealm()
    if parts.username is not None:
        root = f"{bare.scheme}://{bare.netloc}/"
        passwords.add_password(None, root, unquote(parts.username), unquote(parts.password or ""))
    opener = request.build_opener(
        request.ProxyHandler({}),
        AcceptingHandler(accepted),
        request.HTTPBasicAuthHandler(passwords),
        request.HTTPDigestAuthHandler(passwords),
    )
    return lambda: opener.open(url, timeout=TIMEOUT_SECONDS)


class _Pipe(io.BufferedIOBase):
    """An answer as FFmpeg reads it. Nothing may be raised through FFmpeg, so a failure is the end."""

    def __init__(self, response: HTTPResponse) -> None:
        self._response = response

    def read(self, size: int | None = -1) -> bytes:
        try:
            return self._response.read1(size or 0)
        except (OSError, HTTPException, ValueError):
            self._response.close()
            return b""

    def seek(self, _offset: int, _whence: int = 0) -> int:
        return -1


class _Piped(LiveFeed):
    def __init__(self, response: HTTPResponse) -> None:
        self._response, self._pipe = response, _Pipe(response)
        super().__init__(cv2.VideoCapture(self._pipe, cv2.CAP_FFMPEG, []))  # type: ignore[call-overload]

    def close(self) -> None:
        super().close()
        self._response.close()


class _Snapshots:
    def __init__(self, fetch: Callable[[], HTTPResponse], first: HTTPResponse) -> None:
        self._fetch, self._due = fetch, 0.0
        self._first: HTTPResponse | None = first

    def read(self) -> Picture:
        for _ in range(MOST_SPOILT):
            time.sleep(max(self._due - time.monotonic(), 0))
            self._due = time.monotonic() + SNAPSHOT_SECONDS
            first, self._first = self._first, None
            try:
                with first or self._fetch() as response:
                    body = response.read(LARGEST_SNAPSHOT)
            except (OSError, HTTPException):
                break
            picture = cv2.imdecode(np.frombuffer(body, np.uint8), cv2.IMREAD_COLOR) if body else None
            if picture is not None:
                return picture
        raise CameraError(STOPPED)

    def close(self) -> None:
        if self._first:
            self._first.close()
