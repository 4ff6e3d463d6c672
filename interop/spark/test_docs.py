"""The example of docs/spark.md runs as it is written."""

import os
import re
import subprocess
import sys

from sessions import JAVA_OPTIONS

from harness.jvm import ROOT


def test_the_example_prints_what_the_page_shows(tmp_path):
    page = (ROOT / "docs/spark.md").read_text(encoding="utf-8")
    example, shown = re.search(r"```python\n(.*?)```\s+```text\n(.*?)```", page, re.S).groups()
    (tmp_path / "spark").symlink_to(ROOT / "spark")

    printed = subprocess.check_output(
        [sys.executable, "-c", example],
        cwd=tmp_path,
        env={**os.environ, "JAVA_TOOL_OPTIONS": JAVA_OPTIONS},
        encoding="utf-8",
    )

    assert printed.strip() == shown.strip()
