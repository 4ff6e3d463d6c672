"""The samples of docs/spark.md run as they are written."""

import os
import re
import subprocess
import sys

from sessions import JAVA_OPTIONS

from harness.jvm import ROOT


def test_the_samples_print_what_the_page_shows(tmp_path):
    page = (ROOT / "docs/spark.md").read_text(encoding="utf-8")
    [shown] = re.findall(r"```text\n(.*?)```", page, re.S)
    program = []
    for language, code in re.findall(r"```(python|sql)\n(.*?)```", page, re.S):
        statements = [f"spark.sql({sql!r}).collect()" for sql in code.split(";")[:-1]]
        program += statements if language == "sql" else [code]
    (tmp_path / "spark").symlink_to(ROOT / "spark")

    printed = subprocess.check_output(
        [sys.executable, "-c", "\n".join(program)],
        cwd=tmp_path,
        env={**os.environ, "JAVA_TOOL_OPTIONS": JAVA_OPTIONS},
        encoding="utf-8",
    )

    assert printed.strip() == shown.strip()
