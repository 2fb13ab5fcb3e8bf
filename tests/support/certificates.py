"""Makes throwaway certificates with the openssl command."""

import ssl
import subprocess
from pathlib import Path

PASSWORD = "changeit"


def openssl(*words):
    subprocess.run(["openssl", *map(str, words)], check=True, capture_output=True)


class Identity:
    """A self-signed certificate for localhost and 127.0.0.1. `both` is a PEM file with its key too."""

    def __init__(self, folder, name):
        self.certificate, self.key, self.both, self.pkcs12 = (
            Path(folder) / f"{name}.{ending}" for ending in ("crt", "key", "pem", "p12")
        )
        key = ["-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-nodes", "-keyout", self.key]
        subject = ["-subj", f"/O={name}/CN=localhost", "-addext", "subjectAltName=DNS:localhost,IP:127.0.0.1"]
        openssl("req", "-x509", *key, *subject, "-days", 2, "-out", self.certificate)
        self.both.write_bytes(self.certificate.read_bytes() + self.key.read_bytes())
        openssl("pkcs12", "-export", "-in", self.both, "-passout", f"pass:{PASSWORD}", "-out", self.pkcs12)

    def server_settings(self):
        return {"mapreduce.shuffle.ssl.enabled": True, "ssl.server.keystore.location": self.both}

    def client_context(self, own=None):
        """Believes this certificate alone, and shows the Identity `own`."""
        context = ssl.create_default_context(cafile=self.certificate)
        if own:
            context.load_cert_chain(own.both)
        return context
