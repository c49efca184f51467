"""The host's own HTTPS certificate. Browsers give their camera only to a secure page."""

from collections.abc import Iterable
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from ipaddress import IPv4Address, ip_address
from pathlib import Path

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.x509.oid import ExtendedKeyUsageOID, NameOID

FILE_NAME = "https.pem"
# iOS refuses one that lasts over 825 days, or lacks the names or the usage below.
_LIFE = timedelta(days=820)
_MOST_ADDRESSES = 16


def _covered(path: Path, now: datetime) -> list[IPv4Address]:
    """The addresses that the kept certificate is good for."""
    with suppress(FileNotFoundError, ValueError, x509.ExtensionNotFound):
        pem = path.read_bytes()
        kept = x509.load_pem_x509_certificate(pem)
        serialization.load_pem_private_key(pem, None)
        names = kept.extensions.get_extension_for_class(x509.SubjectAlternativeName).value
        if kept.not_valid_before_utc < now < kept.not_valid_after_utc - timedelta(days=2):
            return [it for it in names.get_values_for_type(x509.IPAddress) if isinstance(it, IPv4Address)]
    return []


def certificate_for(folder: Path, addresses: Iterable[str], now: datetime) -> Path:
    """The file with the key and the certificate. The old one is kept if it can be: a new one warns again."""
    path, wanted = folder / FILE_NAME, [ip_address(it) for it in ("127.0.0.1", *addresses)]
    covered = _covered(path, now)
    if set(wanted) <= set(covered):
        return path
    key, name = (
        ec.generate_private_key(ec.SECP256R1()),
        x509.Name([x509.NameAttribute(NameOID.COMMON_NAME, "Overhand")]),
    )
    names = [*map(x509.IPAddress, list(dict.fromkeys([*wanted, *covered]))[:_MOST_ADDRESSES])]
    start = now.astimezone(UTC) - timedelta(days=1)
    certificate = (
        x509.CertificateBuilder(
            name, name, key.public_key(), x509.random_serial_number(), start, start + _LIFE
        )
        .add_extension(x509.SubjectAlternativeName([x509.DNSName("localhost"), *names]), critical=False)
        .add_extension(x509.ExtendedKeyUsage([ExtendedKeyUsageOID.SERVER_AUTH]), critical=False)
        .add_extension(x509.BasicConstraints(ca=False, path_length=None), critical=True)
        .sign(key, hashes.SHA256())
    )
    pem, draft = serialization.Encoding.PEM, path.with_suffix(".draft")
    draft.touch(0o600)
    secret = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    draft.write_bytes(secret + certificate.public_bytes(pem))
    return draft.replace(path)
