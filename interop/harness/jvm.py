"""Java programs that run until their standard input closes."""

import os
import subprocess
from contextlib import contextmanager
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]


@contextmanager
def java(class_path, main, arguments=(), options=(), launcher=()):
    home = os.environ.get("JAVA_HOME")
    command = [
        *launcher,
        Path(home, "bin", "java") if home else "java",
        # The work is too brief to repay the optimizing compiler.
        "-XX:TieredStopAtLevel=1",
        "-XX:+UseSerialGC",
        # The JVM prints its warnings to standard output, where they would pass for answers.
        "-Xlog:disable",
        "-Xlog:all=warning:stderr",
        *options,
        "-cp",
        os.pathsep.join(map(str, class_path)),
        main,
        *arguments,
    ]
    pipe = subprocess.PIPE
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, encoding="utf-8") as process:
        yield process


def read_line(process):
    line = process.stdout.readline()
    if not line:
        raise RuntimeError(f"{process.args[-1]} ended with status {process.wait()}")
    return line
