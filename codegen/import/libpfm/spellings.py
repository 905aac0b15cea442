"""Finds out how libpfm writes each event in `fstr`, for data/libpfm/spellings.txt. The README there has the format."""

import re
from collections import defaultdict

from probe import Event, Libpfm, Pmu

ERR_ATTR_SET = -10
# Some events encode only with a filter.
FILTERS = ["", ":nf=1", ":ff=1"]
# The modifiers whose value a umask may fix.
FIXABLE = ["e", "i", "c", "t", "fe_thres"]

Form = tuple[str, ...]  # The modifiers' keys, for each pfm_os_t


def umasks_in(words: list[str]) -> list[str]:
    return [word for word in words if "=" not in word]


def modifiers_in(words: list[str]) -> dict[str, str]:
    return {key: value for key, _, value in (word.partition("=") for word in words) if value}


class EventProbe:
    """Asks about one event. The umask "" stands for the event alone."""

    def __init__(self, libpfm: Libpfm, event: Event) -> None:
        self.libpfm = libpfm
        self.event = event
        self.umasks = [umask.name for umask in event.umasks if not umask.equivalent and " " not in umask.name]
        # For each umask that encodes at all, a string that has it, and the words of that string's fstr.
        self.examples: dict[str, tuple[str, list[str]]] = {}
        # For each umask, the defaults that libpfm may add beside it.
        self.beside: dict[str, set[str]] = defaultdict(set)
        self.encode([[umask] for umask in ["", *self.umasks]])
        self.stands_alone = set(self.examples)
        kinds = {(umask in self.examples, frozenset(self.beside[umask])): umask for umask in reversed(self.umasks)}
        if set(kinds) - {(True, frozenset())}:
            # There are several groups of umasks, so a default may show only beside a umask of another group.
            self.encode([[umask, other] for umask in self.umasks for other in kinds.values() if other != umask])

    def encode(self, choices: list[list[str]]) -> None:
        for suffix in FILTERS:
            if suffix and suffix[1:3] not in self.event.modifiers:
                continue
            start = f"{self.event.pmu}::{self.event.name}"
            texts = [":".join(filter(None, [start, *choice])) + suffix for choice in choices]
            for choice, text, (status, words) in zip(choices, texts, self.libpfm.full_names(texts)):
                if status == 0:
                    self.examples.setdefault(choice[0], (text, words))
                    self.beside[choice[0]] |= set(umasks_in(words)) - set(choice)

    def keys(self, umask: str) -> str:
        return " ".join(modifiers_in(self.examples[umask][1]))

    def form(self, umask: str) -> Form:
        text = self.examples[umask][0]
        return self.keys(umask), *(" ".join(modifiers_in(self.libpfm.full_names([text], os)[0][1])) for os in (1, 2))

    def fixed(self, umask: str) -> list[str]:
        """The modifiers that libpfm refuses with any other value."""
        text, words = self.examples[umask]
        own = {key: value for key, value in modifiers_in(words).items() if key in FIXABLE and value != "0"}
        others = [f"{text}:{key}={int(value) + 1 if key in ('c', 'fe_thres') else 0}" for key, value in own.items()]
        answers = self.libpfm.full_names(others)
        return [f"!{key}={own[key]}" for key, (status, _) in zip(own, answers) if status == ERR_ATTR_SET]

    def edge_needs_threshold(self) -> bool:
        for text, words in self.examples.values():
            if {"e=0", "c=0"} <= set(words):
                alone, with_threshold = self.libpfm.full_names([f"{text}:e=1", f"{text}:e=1:c=1"])
                return alone[0] != 0 and with_threshold[0] == 0
        return False


class Spellings:
    def __init__(self) -> None:
        self.forms: dict[Form, int] = {}
        self.lines: dict[tuple[str, str], str] = {}  # By PMU and event

    def add(self, libpfm: Libpfm, pmu: Pmu, name: str) -> None:
        for event in libpfm.events(pmu):
            # The `perf` PMU also has this host's tracepoints and aliases, in lower case.
            if (name, event.name.upper()) not in self.lines and (name != "perf" or event.name.isupper()):
                self.lines[name, event.name.upper()] = self.line_of(libpfm, event)

    def line_of(self, libpfm: Libpfm, event: Event) -> str:
        head = [event.name] + ["p"] * event.is_precise
        if event.equivalent:
            return " ".join([*head, "=" + event.equivalent])
        probe = EventProbe(libpfm, event)
        forms: dict[str, int] = {}
        for name in probe.examples:
            if probe.keys(name) not in forms:
                forms[probe.keys(name)] = self.forms.setdefault(probe.form(name), len(self.forms))
        usual = max(forms, key=lambda keys: (len(keys), keys), default=None)
        head += [f"f{forms[usual]}"] if usual is not None else []
        items = [head + ["e"] * probe.edge_needs_threshold()]
        defaults = set().union(*probe.beside.values())
        for umask in event.umasks:
            item = [umask.name] + ["p"] * umask.is_precise + ["d"] * (umask.name in defaults)
            item += ["=" + umask.equivalent] if umask.equivalent else []
            item += ["+" + default for default in sorted(probe.beside[umask.name])]
            if umask.name in probe.examples:
                keys = probe.keys(umask.name)
                item += ["n"] * (umask.name not in probe.stands_alone)
                item += ([f"f{forms[keys]}"] if keys != usual else []) + probe.fixed(umask.name)
            items += [item] if " " not in umask.name else []
        return "\t".join(" ".join(item) for item in items)

    def text(self) -> str:
        # Sorted forms keep their numbers from one refresh to the next.
        forms = sorted(self.forms)
        numbers = {str(self.forms[form]): str(number) for number, form in enumerate(forms)}
        pmus_of = defaultdict(list)
        for (pmu, _), line in sorted(self.lines.items()):
            renumbered: str = re.sub(r"(?<= f)\d+", lambda old: numbers[old[0]], line)
            pmus_of[renumbered].append(pmu)
        sections = defaultdict(list)
        for line, pmus in sorted(pmus_of.items()):
            sections[" ".join(pmus)].append(line)
        lines = ["|" + "|".join(form) for form in forms]
        for names in sorted(sections):
            lines += ["@" + names, *sections[names]]
        return "\n".join(lines) + "\n"
