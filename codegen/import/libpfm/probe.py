"""Runs Debian's libpfm for any architecture under qemu-user, on a described machine."""

import shutil
import subprocess
from dataclasses import dataclass, field
from pathlib import Path

HERE = Path(__file__).resolve().parent
PACKAGES = ["libpfm4", "libpfm4-dev", "libc6", "libc6-dev", "linux-libc-dev"]
# By Debian's name: the compiler's and qemu's.
ARCHITECTURES = {
    "amd64": ("x86_64-linux-gnu", "qemu-x86_64"),
    "arm64": ("aarch64-linux-gnu", "qemu-aarch64"),
    "armhf": ("arm-linux-gnueabihf", "qemu-arm"),
    "ppc64el": ("powerpc64le-linux-gnu", "qemu-ppc64le"),
    "s390x": ("s390x-linux-gnu", "qemu-s390x"),
}


@dataclass(frozen=True)
class Pmu:
    name: str
    number: int
    type: str
    counters: int
    fixed_counters: int


@dataclass(frozen=True)
class Umask:
    name: str
    code: int
    is_default: bool
    is_precise: bool
    equivalent: str


@dataclass
class Event:
    pmu: str
    name: str
    code: int
    is_precise: bool
    equivalent: str
    umasks: list[Umask] = field(default_factory=list)
    modifiers: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Encoded:
    bits: int  # config, with config1 from bit 64 and config2 from bit 128
    name: str  # With aliases and defaults replaced by what they stand for, and `.` between the parts


def make_root(folder: Path, architecture: str) -> Path:
    """Unpacks the packages and compiles the probe against them. Packages that `folder` has already are kept."""
    root = folder / architecture
    if not (root / "lib").exists():
        for package in PACKAGES:
            subprocess.run([HERE.parent.parent / "debian-package", "sid", package, root, architecture], check=True)
        for name in ("lib64", "lib"):
            (root / name).symlink_to(f"usr/{name}")
    target = ARCHITECTURES[architecture][0]
    # Naming the start-up files spares a cross compiler's run-time library for each architecture.
    files = ["Scrt1.o", "crti.o", "libpfm.so.4", "libc.so.6", "libc_nonshared.a", "crtn.o"]
    flags = [f"--target={target}", f"--sysroot={root}", "-O1", "-fPIE", "-pie", "-nostdlib", "-fuse-ld=mold"]
    libraries = [root / "usr/lib" / target / name for name in files]
    subprocess.run(["clang-19", *flags, HERE / "probe.c", *libraries, "-o", root / "probe"], check=True)
    return root


class Libpfm:
    """One run of the probe. It encodes for every PMU, but some choose their events by `cpu` or `files`."""

    def __init__(self, root: Path, files: dict[str, str], cpu: str = "max", forced_pmu: str = "") -> None:
        for folder in ("sys", "proc"):
            shutil.rmtree(root / folder, ignore_errors=True)
        for name, text in files.items():
            (root / name).parent.mkdir(parents=True, exist_ok=True)
            (root / name).write_text(text)
        command = [shutil.which(ARCHITECTURES[root.name][1]) or ARCHITECTURES[root.name][1], "-L", str(root)]
        command += ["-cpu", cpu] if root.name == "amd64" else []
        variables = {"LIBPFM_ENCODE_INACTIVE": "1"} | ({"LIBPFM_FORCE_PMU": forced_pmu} if forced_pmu else {})
        self.process = subprocess.Popen(
            [*command, str(root / "probe")], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, env=variables
        )

    def __enter__(self) -> "Libpfm":
        return self

    def __exit__(self, *_: object) -> None:
        self.process.communicate()

    def ask(self, question: str) -> list[list[str]]:
        print(question, file=self.process.stdin, flush=True)
        return self.read_answer(question)

    def read_answer(self, question: str) -> list[list[str]]:
        assert self.process.stdout
        lines = []
        while (line := self.process.stdout.readline()) != "\n":
            if not line:
                raise RuntimeError(f"the probe ended at {question!r}")
            lines.append(line.split())
        return lines

    def full_names(self, texts: list[str], os: int = 0) -> list[tuple[int, list[str]]]:
        """For each string, libpfm's status and the words of its `fstr` that follow the event's name."""
        answers = []
        # The questions of one batch must fit into the pipe.
        for start in range(0, len(texts), 100):
            batch = texts[start : start + 100]
            print("\n".join(f"fstr {os} {text}" for text in batch), file=self.process.stdin, flush=True)
            answers += [self.read_answer(text)[0] for text in batch]
        return [(int(status), name.partition("::")[2].split(":")[1:]) for status, name, *_ in answers]

    def pmus(self) -> dict[str, Pmu]:
        return {
            name: Pmu(name, int(number), kind, int(counters), int(fixed))
            for name, number, kind, counters, fixed in self.ask("pmus")
        }

    def events(self, pmu: Pmu) -> list[Event]:
        events: list[Event] = []
        for kind, *words, code, is_default, is_precise, equivalent in self.ask(f"events {pmu.number}"):
            name = " ".join(words)
            equivalent = "" if equivalent == "-" else equivalent
            if kind == "event":
                events.append(Event(pmu.name, name, int(code), is_precise == "1", equivalent))
            elif kind == "umask":
                events[-1].umasks.append(Umask(name, int(code), is_default == "1", is_precise == "1", equivalent))
            else:
                events[-1].modifiers.append(name)
        return events

    def encode(self, event: Event, *words: Umask | str) -> Encoded | None:
        """None if libpfm refuses the event with these umasks and modifiers."""
        parts = [event.name, *(word if isinstance(word, str) else word.name for word in words)]
        for config, config1, config2, qualified, *_ in self.ask(f"{event.pmu}::{':'.join(parts)}"):
            name = ".".join(part for part in qualified.partition("::")[2].split(":") if "=" not in part)
            return Encoded(int(config) | int(config1) << 64 | int(config2) << 128, name)
        return None
