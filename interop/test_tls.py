"""libpq's TLS settings, against a server and with certificates that OpenSSL makes."""

import subprocess
import time
from pathlib import Path

import pytest

from harness.engines import ODD_JVM, Pintail, PintailError, rows, text_rows
from harness.postgres import Postgres

EC = "-newkey ec -pkeyopt ec_paramgen_curve:prime256v1"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("tls")

    def openssl(command):
        subprocess.run(["openssl", *command.split()], cwd=folder, check=True, capture_output=True)

    def certificate(name, subject, options):
        openssl(
            f"req -x509 -nodes -subj /CN={subject} -keyout {name}.key -out {name}.crt {options}"
        )

    certificate("root", "root", EC)
    certificate("stranger", "stranger", EC)
    signed = "-CA root.crt -CAkey root.key -addext basicConstraints=CA:false"
    certificate("server", "localhost", f"{EC} {signed} -addext subjectAltName=DNS:localhost")
    certificate("ec", "client", f"{EC} {signed}")
    certificate("rsa", "client", f"-newkey rsa:2048 {signed}")
    openssl("ec -in ec.key -out ec.bare")
    openssl("rsa -in rsa.key -traditional -out rsa.bare")
    openssl("pkcs8 -topk8 -in rsa.key -passout pass:hunter2 -out rsa.locked")
    openssl("pkcs8 -topk8 -in rsa.key -nocrypt -outform DER -out rsa.pk8")
    openssl("pkcs12 -export -in rsa.crt -inkey rsa.key -passout pass:hunter2 -out rsa.p12")
    (folder / "index").touch()
    (folder / "ca.cnf").write_text(
        "[ca]\ndefault_ca = it\n[it]\ndatabase = index\ndefault_md = sha256\n"
    )
    authority = "ca -config ca.cnf -cert root.crt -keyfile root.key"
    openssl(f"{authority} -gencrl -crldays 2 -out empty.crl")
    openssl(f"{authority} -revoke server.crt")
    openssl(f"{authority} -gencrl -crldays 2 -out revoked.crl")
    return folder


@pytest.fixture(scope="module")
def connect(folder):
    """Attaches with the settings, in which @ stands for the folder. The server insists on TLS."""
    system_roots = ["env", f"SSL_CERT_FILE={folder}/root.crt", f"HOME={folder}"]
    with Postgres.start() as server, Pintail.start(ODD_JVM, system_roots) as pintail:
        server.execute("CREATE ROLE client LOGIN SUPERUSER")
        server.execute("CREATE ROLE typist LOGIN SUPERUSER PASSWORD 'hunter2'")
        for name, value in [
            ("ssl_cert_file", folder / "server.crt"),
            ("ssl_key_file", folder / "server.key"),
            ("ssl_ca_file", folder / "root.crt"),
            ("ssl_min_protocol_version", "TLSv1.3"),
            ("ssl", "on"),
        ]:
            server.execute(f"ALTER SYSTEM SET {name} = '{value}'")
        Path(server.setting("hba_file")).write_text(
            "hostssl all client all cert\nhostssl all typist all scram-sha-256\n"
            "hostssl all postgres all trust\n"
        )
        (folder / ".pgpass").write_text("localhost:*:*:typist:hunter2\n")
        server.execute("SELECT pg_reload_conf()")
        while server.setting("ssl") != "on":
            time.sleep(0.02)

        def attach(settings):
            address = f"host=localhost hostaddr=127.0.0.1 port={server.port} user=postgres "
            address += settings.replace("@", f"{folder}/")
            options = f"DATA_PATH '{folder}/data'"
            pintail.execute(
                f"ATTACH 'ducklake:postgres:dbname=postgres {address}' AS lake ({options})"
            )
            snapshot = text_rows(pintail, "FROM lake.current_snapshot()")
            pintail.execute("DETACH lake")
            return snapshot

        yield attach


@pytest.mark.parametrize(
    "settings",
    [
        "",
        "sslmode=require",
        "sslrootcert=system",
        "sslmode=verify-full sslrootcert=@root.crt sslcrl=@empty.crl sslsni=0",
        "sslmode=verify-ca sslrootcert=@root.crt host=127.0.0.1",
        "sslmode=require sslnegotiation=direct",
        "user=typist channel_binding=require require_auth=scram-sha-256",
        "user=client sslcert=@ec.crt sslkey=@ec.key",
        "user=client sslcert=@ec.crt sslkey=@ec.bare",
        "user=client sslcert=@rsa.crt sslkey=@rsa.bare",
        "user=client sslcert=@rsa.crt sslkey=@rsa.pk8",
        "user=client sslcert=@rsa.crt sslkey=@rsa.locked sslpassword=hunter2",
        "user=client sslkey=@rsa.p12 sslpassword=hunter2",
        "keepalives=1 keepalives_idle=30 keepalives_interval=5 keepalives_count=3"
        " tcp_user_timeout=9000 client_encoding=LATIN1 connect_timeout=0",
    ],
)
def test_settings_that_connect(connect, settings):
    assert connect(settings) == rows(0)


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ("sslmode=disable", "no encryption"),
        ("sslmode=verify-full", "no sslrootcert"),
        ("sslrootcert=system host=127.0.0.1", "could not be verified"),
        ("sslmode=verify-ca sslrootcert=@stranger.crt", "certification path"),
        ("sslmode=require sslrootcert=@stranger.crt", "certification path"),
        ("sslmode=verify-ca sslrootcert=@root.crt sslcrl=@revoked.crl", "revoked"),
        ("sslmode=require ssl_max_protocol_version=TLSv1.2", "protocol_version"),
        ("user=client sslcert=@ec.crt sslkey=@ec.key sslcertmode=disable", "client certificate"),
        ("user=client sslcert=@rsa.crt sslkey=@rsa.locked sslpassword=hunter22", "sslpassword"),
    ],
)
def test_settings_that_must_not(connect, settings, cause):
    with pytest.raises(PintailError, match=cause) as refusal:
        connect(settings)
    assert "hunter2" not in str(refusal.value)
