import struct
import zlib

import cv2
import numpy as np
import pytest
from PIL import Image

from overhand.vision import photos
from overhand.vision.photos import UnreadablePhotoError, open_for_reading, open_photo
from tests.pictures import names, two_rows


@pytest.fixture(scope="module")
def clean():
    return two_rows().picture


def turned_by_exif(image, path):
    exif = Image.Exif()
    exif[0x0112] = 6
    image.rotate(90, expand=True).save(path, "JPEG", exif=exif, quality=95)


SAVERS = {
    "turned.jpg": turned_by_exif,
    "alpha.png": lambda image, path: image.convert("RGBA").save(path),
    "palette.png": lambda image, path: image.quantize().save(path),
    "deep.png": lambda image, path: cv2.imwrite(str(path), np.asarray(image)[..., ::-1] * np.uint16(257)),
    "photo.webp": lambda image, path: image.save(path, quality=90),
    "print.jpg": lambda image, path: image.convert("CMYK").save(path, quality=95),
    "SHOUTED.JPG": lambda image, path: image.save(path, quality=95, progressive=True),
    "really a png.jpg": lambda image, path: image.save(path, "PNG"),
    "soirée à table": lambda image, path: image.save(path, "TIFF"),
    "portrait mode.jpg": lambda image, path: image.save(path, "MPO", save_all=True, append_images=[image]),
}


@pytest.mark.parametrize("name", SAVERS)
def test_a_photo_as_people_save_it_is_the_same_picture(tmp_path, clean, name):
    SAVERS[name](Image.fromarray(clean[..., ::-1]), tmp_path / name)
    assert cv2.absdiff(open_photo(tmp_path / name), clean).mean() < 4


def png_turned_by_exif(image, path):
    exif = Image.Exif()
    exif[0x0112] = 6
    image.rotate(90, expand=True).save(path, exif=exif)


LARGE_SAVERS = SAVERS | {
    "turned [1].png": png_turned_by_exif,
    "turned.tiff": png_turned_by_exif,
    "turned.webp": png_turned_by_exif,
    "old.bmp": lambda image, path: image.save(path),
    "older.gif": lambda image, path: image.quantize().save(path),
}


@pytest.fixture
def every_photo_is_large(monkeypatch):
    monkeypatch.setattr(photos, "READ_MEGAPIXELS", 0.2)


@pytest.mark.parametrize("name", LARGE_SAVERS)
def test_a_large_photo_is_decoded_smaller_and_upright(tmp_path, clean, name, every_photo_is_large):
    LARGE_SAVERS[name](Image.fromarray(clean[..., ::-1]), tmp_path / name)
    photo = open_for_reading(tmp_path / name)
    assert photo.size == clean.shape[1::-1]
    assert cv2.absdiff(photo.picture, cv2.resize(clean, None, fx=0.5, fy=0.5)).mean() < 4


@pytest.mark.parametrize("suffix", [".jpg", ".png"])
def test_a_large_photo_that_is_cut_short_is_refused(tmp_path, clean, suffix, every_photo_is_large):
    whole = cv2.imencode(suffix, clean)[1].tobytes()
    (tmp_path / "cut").write_bytes(whole[: len(whole) // 2])
    with pytest.raises(UnreadablePhotoError, match="cut short"):
        open_for_reading(tmp_path / "cut")


def test_sixteen_bit_grey_keeps_its_tones(tmp_path):
    cv2.imwrite(str(tmp_path / "grey.png"), np.array([[0, 32896, 65535]], np.uint16))
    assert open_photo(tmp_path / "grey.png")[0, :, 0].tolist() == [0, 128, 255]


def test_an_iphone_photo(recogniser, request):
    sighting = recogniser.recognise(open_photo(request.path.with_name("two-rows.heic")))
    assert sorted(names(sighting).elements()) == ["10C", "10S", "7S", "8H", "9D", "JD"]


def test_forty_eight_megapixels_read_like_the_small_photo(tmp_path, clean, recogniser):
    cv2.imwrite(str(tmp_path / "large.jpg"), cv2.resize(clean, (8660, 5543)))
    assert names(recogniser.recognise(open_photo(tmp_path / "large.jpg"))) == names(
        recogniser.recognise(clean)
    )


def png_claiming(side):
    def chunk(kind, body):
        return struct.pack(">I", len(body)) + kind + body + struct.pack(">I", zlib.crc32(kind + body))

    header = struct.pack(">IIBBBBB", side, side, 8, 2, 0, 0, 0)
    return b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", header) + chunk(b"IDAT", zlib.compress(b"\0"))


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (lambda jpeg: b"", "empty"),
        (lambda jpeg: b"7S 9D 10C", "not a JPEG"),
        (lambda jpeg: jpeg[: len(jpeg) // 2], "cut short"),
        (lambda jpeg: png_claiming(11_000), "120 megapixels"),
        (lambda jpeg: png_claiming(90_000), "120 megapixels"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause(tmp_path, clean, content, cause):
    (tmp_path / "bad.jpg").write_bytes(content(cv2.imencode(".jpg", clean)[1].tobytes()))
    with pytest.raises(UnreadablePhotoError, match=f"bad.jpg: .*{cause}"):
        open_photo(tmp_path / "bad.jpg")
