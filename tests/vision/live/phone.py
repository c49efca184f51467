"""A phone's camera app, on this machine's loopback."""

import base64
import hashlib
import shutil
import ssl
import subprocess
import threading
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import cv2
import numpy as np
import pytest

PASSWORD = "Basic " + base64.b64encode(b"ana:hunter@2").decode()


def self_signed(folder, name="phone"):
    """A server's TLS context, and its certificate's fingerprint."""
    if not shutil.which("openssl"):
        pytest.skip("no openssl to make a certificate with")
    key, certificate = folder / f"{name}.key", folder / f"{name}.pem"
    request = f"req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -subj /CN={name}"
    subprocess.run(
        ["openssl", *request.split(), "-keyout", key, "-out", certificate], check=True, capture_output=True
    )
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificate, key)
    return context, hashlib.sha256(ssl.PEM_cert_to_DER_cert(certificate.read_text())).digest().hex(
        ":"
    ).upper()


class _Handler(BaseHTTPRequestHandler):
    """/video is a few frames of MJPEG, and /shot.jpg one frame, each brighter than the last."""

    def do_GET(self):
        phone, path = self.server, self.path.partition("?")[0]
        phone.requests.append(self.path)
        if phone.locked and self.headers["Authorization"] != PASSWORD:
            return self._answer(401, {"WWW-Authenticate": 'Basic realm="phone"'})
        jpeg = cv2.imencode(".jpg", phone.picture(len(phone.requests)))[1].tobytes()
        part = b"--frame\r\nContent-Type: image/jpeg\r\nContent-Length: %d\r\n\r\n%s\r\n" % (len(jpeg), jpeg)
        kind, body = {
            "/video": ("multipart/x-mixed-replace; boundary=frame", part * 5),
            "/bare": ("application/octet-stream", jpeg * 5),
            "/shot.jpg": ("image/jpeg", jpeg),
            "/snapshot.cgi": ("application/octet-stream", jpeg),
            "/flaky.jpg": ("image/jpeg", jpeg[:20] if len(phone.requests) % 2 else jpeg),
            "/": ("text/html", b"<h1>My phone</h1>"),
        }.get(path, ("text/plain", b""))
        length = {} if path in ("/video", "/bare", "/shot.jpg") else {"Content-Length": len(body)}
        return self._answer(200 if body else 404, {"Content-Type": kind} | length, body)

    def _answer(self, status, headers, body=b""):
        self.send_response(status)
        for header in headers.items():
            self.send_header(*header)
        self.end_headers()
        with suppress(OSError):
            self.wfile.write(body)

    def log_message(self, *_):
        pass


class _Phone(ThreadingHTTPServer):
    def get_request(self):
        connection, address = super().get_request()
        return self.tls.wrap_socket(connection, server_side=True) if self.tls else connection, address


@contextmanager
def phone_app(tls=None, picture=lambda number: np.full((48, 64, 3), min(100 + 10 * number, 200), np.uint8)):
    with _Phone(("127.0.0.1", 0), _Handler) as phone:
        phone.tls, phone.picture, phone.locked, phone.requests = tls, picture, False, []
        phone.place = f"127.0.0.1:{phone.server_port}"
        phone.url = f"{'https' if tls else 'http'}://ana:hunter%402@{phone.place}"
        threading.Thread(target=phone.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield phone
        finally:
            phone.shutdown()
