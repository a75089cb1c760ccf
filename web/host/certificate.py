"""A self-signed certificate: browsers give a page the camera only over HTTPS."""

import ipaddress
from collections.abc import Sequence
from datetime import datetime, timedelta
from pathlib import Path

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.x509.oid import ExtendedKeyUsageOID, NameOID

from web.host.secret_files import read_secret, write_secret

FILE = "certificate.pem"  # with its private key
LIFETIME = timedelta(days=820)  # Apple refuses more than 825
MARGIN = timedelta(days=2)


def ensure_certificate(folder: Path, addresses: Sequence[str], now: datetime) -> Path:
    """Makes a new one only if there is none, or it expires or lacks an address. Browsers warn of each."""
    path = folder / FILE
    known = _addresses_in(path, now)
    if known is None or not known.issuperset(addresses):
        write_secret(path, _create_pem({"127.0.0.1", *addresses, *(known or ())}, now))
    return path


def _addresses_in(path: Path, now: datetime) -> set[str] | None:
    """None unless the file is still of use."""
    pem = read_secret(path)
    try:
        stored = x509.load_pem_x509_certificate(pem)
        serialization.load_pem_private_key(pem, None)
        names = stored.extensions.get_extension_for_class(x509.SubjectAlternativeName).value
    except (ValueError, x509.ExtensionNotFound):
        return None
    if stored.not_valid_after_utc < now + MARGIN:
        return None
    return set(map(str, names.get_values_for_type(x509.IPAddress)))


def _create_pem(addresses: set[str], now: datetime) -> bytes:
    key = ec.generate_private_key(ec.SECP256R1())
    name = x509.Name([x509.NameAttribute(NameOID.COMMON_NAME, "Qwirkle table companion")])
    names = [
        x509.DNSName("localhost"),
        *(x509.IPAddress(ipaddress.ip_address(one)) for one in sorted(addresses)),
    ]
    signed = (
        x509.CertificateBuilder(name, name, key.public_key(), x509.random_serial_number())
        .not_valid_before(now - MARGIN)
        .not_valid_after(now + LIFETIME)
        .add_extension(x509.SubjectAlternativeName(names), critical=False)
        .add_extension(x509.ExtendedKeyUsage([ExtendedKeyUsageOID.SERVER_AUTH]), critical=False)
        .add_extension(x509.BasicConstraints(ca=False, path_length=None), critical=True)
        .sign(key, hashes.SHA256())
    )
    pem = serialization.Encoding.PEM
    private = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    return private + signed.public_bytes(pem)
