#!/usr/bin/env python3
"""Check that the docs are true: usage: check_docs.py SOURCE_DIR BUILD_DIR

A `console` block is run, and must print what it shows; a line `...` stands for any lines.
A `c` or `cpp` block must be an excerpt of a file in examples/, which the build compiles and the tests run.
A relative link must lead to a file, and to a heading if it names one.
"""

import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

BLOCK = re.compile(r"^```(\w*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)


def unindented(code: str) -> str:
    return "\n".join(line.strip() for line in code.splitlines() if line.strip())


def console_faults(block: str, build: Path) -> Iterator[str]:
    if "$ pmu-report" in block and not (build / "bin" / "pmu-report").exists():
        return  # It is built only where libbabeltrace2 is.
    environment = os.environ | {"PATH": f"{build / 'bin'}:{build / 'examples'}:{os.environ['PATH']}"}
    with tempfile.TemporaryDirectory() as folder:
        for step in re.split(r"^\$ ", block, flags=re.MULTILINE)[1:]:
            command, _, shown = step.replace("\\\n", " ").partition("\n")
            printed = subprocess.run(["bash", "-c", f"exec 2>&1; {command}"], cwd=folder, env=environment,
                                     stdin=subprocess.DEVNULL, capture_output=True, text=True, check=False).stdout
            pattern = "".join(r"(?:.*\n)*?" if line.strip() == "..." else re.escape(line.rstrip()) + r" *\n"
                              for line in shown.splitlines())
            if not re.fullmatch(pattern, printed):
                yield f"$ {command}\nprinted\n{printed}"


def anchors(page: Path) -> set[str]:
    headings = re.findall(r"^#+ (.*)", BLOCK.sub("", page.read_text()), re.MULTILINE)
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


def faults(page: Path, examples: list[str], build: Path) -> Iterator[str]:
    text = page.read_text()
    for language, block in BLOCK.findall(text):
        if language == "console":
            yield from console_faults(block, build)
        elif language in ("c", "cpp") and not any(unindented(block) in example for example in examples):
            yield f"no example holds\n{block}"
    for name, anchor in re.findall(r"\]\((?!https?:)([^)#\s]*)#?([^)\s]*)\)", re.sub(r"`[^`\n]*`", "", BLOCK.sub("", text))):
        target = page.parent / name if name else page
        if not target.exists() or (anchor and anchor not in anchors(target)):
            yield f"broken link to {name}#{anchor}"


def main(source: Path, build: Path) -> int:
    examples = [unindented(file.read_text()) for file in (source / "examples").rglob("*.[ch]*")]
    pages = [page for pattern in ("*.md", "docs/**/*.md", "data/**/*.md", "tests/**/*.md") for page in source.glob(pattern)]
    found = [f"{page.relative_to(source)}: {fault}" for page in pages for fault in faults(page, examples, build)]
    print(*found, f"{len(pages)} pages, {len(found)} faults", sep="\n")
    return int(bool(found) or not pages)


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1]).resolve(), Path(sys.argv[2]).resolve()))
