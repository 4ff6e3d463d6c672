"""The samples of docs/other-engines.md, in their order."""

import os
import re
import shlex
import socket
import subprocess
import sys

from harness.engines import Pintail
from harness.jvm import ROOT


def test_the_samples_run(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    page = (ROOT / "docs/other-engines.md").read_text().replace("8181", str(port))
    java = f"java -XX:TieredStopAtLevel=1 -cp {shlex.quote(str(Pintail.class_path()))}"
    command = tmp_path / "pintail"
    command.write_text(f'#!/bin/sh\nexec {java} dev.pintail.cli.Main "$@"\n')
    command.chmod(0o755)

    script = ["set -aeo pipefail", "trap 'kill $(jobs -p)' EXIT"]
    runners = {"sql": "pintail sqlite:lake.db", "python": shlex.quote(sys.executable)}
    for language, code in re.findall(r"^```(sh|sql|python)\n(.*?)^```", page, re.M | re.S):
        script.append(code if language == "sh" else f"{runners[language]} <<'END'\n{code}END")
        if code.endswith("&\n"):
            script.append(f"until : </dev/tcp/127.0.0.1/{port}; do kill -0 $!; sleep 0.2; done")
    script.append("pintail sqlite:all.db --format csv -c 'SELECT count(*) FROM orders'")

    environment = os.environ | {"PATH": f"{tmp_path}{os.pathsep}{os.environ['PATH']}"}
    printed = subprocess.check_output(
        ["bash", "-c", "\n".join(script)], cwd=tmp_path, env=environment, text=True
    )
    assert printed.endswith("\n500\n")
