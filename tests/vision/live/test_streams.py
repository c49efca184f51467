"""Streams and snapshots, served from this process."""

from contextlib import closing

import pytest

from overhand.vision.live import CameraError, CertificateError, accepting, source_for
from tests.vision.live.phone import phone_app, self_signed


@pytest.fixture
def phone():
    with phone_app() as phone:
        yield phone


@pytest.mark.parametrize(("path", "locked"), [("video", False), ("video", True), ("bare", False)])
def test_a_stream_gives_frames_until_it_ends_and_is_asked_for_once(phone, path, locked):
    phone.locked = locked
    with closing(source_for(f"{phone.url}/{path}").open()) as feed:
        assert feed.read().shape == (48, 64, 3)
        with pytest.raises(CameraError):
            for _ in range(5):
                feed.read()
    assert len(phone.requests) == 1 + locked


@pytest.mark.parametrize(
    "path", ["shot.jpg", "shot.jpg?name=Zoë's phone&q=100%25", "snapshot.cgi", "flaky.jpg"]
)
def test_an_address_that_gives_one_picture_is_asked_again_and_again(phone, path):
    with closing(source_for(f"{phone.url}/{path}").open()) as feed:
        first, second, third = (feed.read().mean() for _ in range(3))
        assert first < second < third
        phone.shutdown()
        phone.server_close()
        with pytest.raises(CameraError, match="stopped"):
            feed.read()


@pytest.mark.parametrize(
    ("path", "locked", "cause"),
    [("vidoe", False, "404"), ("video", True, "password"), ("", False, "no video")],
)
def test_a_stream_that_refuses_is_named_without_its_password(phone, capfd, path, locked, cause):
    phone.locked = locked
    with pytest.raises(CameraError, match=cause) as refusal:
        source_for(f"http://ana:hunter3@{phone.place}/{path}").open()
    assert "hunter3" not in str(refusal.value) + "".join(capfd.readouterr())


@pytest.mark.parametrize("path", ["video", "shot.jpg"])
def test_a_self_signed_certificate_is_named_and_that_one_alone_can_be_accepted(tmp_path, path):
    tls, fingerprint = self_signed(tmp_path)
    with phone_app(tls) as phone:
        source = source_for(f"{phone.url}/{path}")
        for accepted in ({}, {"127.0.0.1:1": fingerprint}):
            with pytest.raises(CertificateError, match=r"certificate .* not trusted \(self.signed"):
                accepting(source, accepted).open()
        assert (source.refused.host, source.refused.fingerprint) == (phone.place, fingerprint)
        assert phone.requests == []

        phone.locked = True
        with closing(accepting(source, {phone.place: fingerprint}).open()) as feed:
            assert (feed.read().shape, source.refused) == ((48, 64, 3), None)

        phone.tls, other = self_signed(tmp_path, "other")
        phone.requests.clear()
        with pytest.raises(CertificateError, match="not the one that was accepted"):
            source.open()
        assert (source.refused.fingerprint, phone.requests) == (other, [])
