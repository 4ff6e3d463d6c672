"""The code blocks of the project's Markdown files."""

import re
import subprocess
from dataclasses import dataclass

from harness.jvm import ROOT

FENCE = re.compile(r"^( *)```(.*)\n((?:.*\n)*?)\1```\n", re.MULTILINE)


@dataclass(frozen=True)
class Block:
    place: str
    language: str
    words: tuple[str, ...]
    text: str

    @property
    def file(self):
        return next((word[5:] for word in self.words if word.startswith("file=")), None)


def pages():
    """Those that are tracked, and those that are about to be."""
    command = ["git", "ls-files", "--cached", "--others", "--exclude-standard", "*.md"]
    return sorted(subprocess.check_output(command, cwd=ROOT, text=True).splitlines())


def source(page):
    return (ROOT / page).read_text(encoding="utf-8")


def blocks(page):
    text = source(page)
    found = []
    for fence in FENCE.finditer(text):
        language, *words = fence[2].split() or [""]
        line = text.count("\n", 0, fence.start()) + 1
        code = re.sub(f"(?m)^{fence[1]}", "", fence[3])
        found.append(Block(f"{page}:{line}", language, tuple(words), code))
    return found


def prose(page):
    return FENCE.sub("", source(page))


def commands(block):
    """The lines of a shell block, each joined with its continuations."""
    return [line for line in block.text.replace("\\\n", "").splitlines() if line.strip()]
