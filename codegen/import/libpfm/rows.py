"""Works out what each of an event's names encodes to and how its umasks combine, which libpfm's API does not state."""

import re
from dataclasses import dataclass
from functools import reduce
from operator import or_

from probe import Encoded, Event, Libpfm, Umask

WORD = (1 << 64) - 1
UMASK_FIELD = 0xFF00
CONFIG1 = WORD << 64
# The umasks of an uncore event that fill a filter in config1, beside an ordinary umask.
FILTER = re.compile(r"(OPC[01]?|STATE|FILT)_")


@dataclass(frozen=True)
class Row:
    """One name. Bits are numbered as in `Encoded.bits`; data/libpfm/README.md describes the rest."""

    name: str
    bits: int
    same: str = ""
    group: int = UMASK_FIELD
    excludes: int = 0
    extra_field: str = "config1"


def union(masks: list[int]) -> int:
    return reduce(or_, masks, 0)


def lowest_bit(mask: int) -> int:
    return mask & -mask


class Family:
    """An event of a core PMU, with its umasks."""

    def __init__(self, libpfm: Libpfm, event: Event) -> None:
        self.libpfm = libpfm
        self.event = event
        self.alone = {umask: self.encode_alone(umask) for umask in event.umasks}
        self.groups = self.find_groups() if event.umasks else {}

    def encode(self, *umasks: Umask) -> Encoded | None:
        return self.libpfm.encode(self.event, *umasks)

    def encode_alone(self, umask: Umask) -> Encoded:
        if encoded := self.encode(umask):
            return encoded
        raise RuntimeError(f"libpfm refuses {self.event.pmu}::{self.event.name}:{umask.name}")

    def extra_field(self) -> str:
        """What the kernel calls config1 for this event."""
        modifiers = self.event.modifiers
        return "frontend" if "fe_thres" in modifiers else "ldlat" if "ldlat" in modifiers else "offcore_rsp"

    def find_groups(self) -> dict[Umask, int]:
        """Each group has one default, and its bits run from that default's lowest to the next group's."""
        # Offcore and front-end events keep their umasks in config1. A number in a umask's place shows which word it is.
        number = self.encode(Umask("0x1", 1, False, False, ""))
        place = CONFIG1 if number and number.bits >> 64 == 1 else UMASK_FIELD
        starts = sorted(lowest_bit(u.code) * lowest_bit(place) for u in self.event.umasks if u.is_default)
        masks = [place]
        for start in starts[1:]:
            upper = masks[-1] & -start
            masks[-1:] = [masks[-1] ^ upper, upper]
        # A default of 0 does not show where its group starts, and neither does a group that has no default.
        if 0 in masks or (masks == [UMASK_FIELD] and any(self.kind_of(u) for u in self.alone)):
            return self.groups_by_kind()
        return {u: next((mask for mask in masks if mask & u.code * lowest_bit(place)), masks[0]) for u in self.alone}

    def kind_of(self, umask: Umask) -> str:
        """The same for the umasks of one group: the kind of filter, or else the defaults that libpfm adds."""
        has_filters = any(encoded.bits >> 64 for encoded in self.alone.values())
        if has_filters and (match := FILTER.match(umask.name)):
            return match.group()
        added = [u for u in self.alone if u.is_default and u != umask and not (has_filters and FILTER.match(u.name))]
        parts = self.alone[umask].name.split(".")[1:]
        return ".".join(u.name for u in added if u.name in parts and len(parts) > 1)

    def groups_by_kind(self) -> dict[Umask, int]:
        kinds = {umask: self.kind_of(umask) for umask in self.alone}
        masks = {}
        for kind in set(kinds.values()):
            members = [umask for umask in self.alone if kinds[umask] == kind]
            if FILTER.fullmatch(kind):
                bits = union([self.alone[u].bits for u in members]) & CONFIG1
                masks[kind] = (1 << bits.bit_length()) - lowest_bit(bits)
            else:
                masks[kind] = union([u.code << 8 for u in members]) | (0 if kind else UMASK_FIELD)
        return {umask: masks[kind] for umask, kind in kinds.items()}

    def refuses(self, umask: Umask, group: int) -> bool:
        """Whether libpfm refuses `umask` with all others of a group. Its own aliases do not count."""
        others = [u for u in self.alone if self.groups[u] == group]
        others = [u for u in others if group != self.groups[umask] or self.alone[u].name != self.alone[umask].name]
        return bool(others) and not any(self.encode(umask, other) for other in others)

    def excludes(self, umask: Umask) -> int:
        return union([group for group in set(self.groups.values()) if self.refuses(umask, group)])

    def row(self, name: str, encoded: Encoded, umask: Umask | None = None) -> Row:
        same = encoded.name if encoded.name.upper() != name.upper() and encoded.name.count(".") < 2 else ""
        combining = (self.groups[umask], self.excludes(umask)) if umask else (UMASK_FIELD, 0)
        return Row(name, encoded.bits, same, *combining, self.extra_field() if encoded.bits >> 64 else "config1")

    def rows(self) -> list[Row]:
        # Naming the one default umask also brings the modifiers' defaults, such as ldlat's.
        defaults = [umask for umask in self.event.umasks if umask.is_default]
        bare = self.encode(*defaults) if len(defaults) == 1 else self.encode()
        rows = [self.row(self.event.name, bare)] if bare else []
        return rows + [self.row(f"{self.event.name}.{u.name}", encoded, u) for u, encoded in self.alone.items()]


class UncoreFamily(Family):
    """Here a umask may need a modifier, or another umask, before libpfm takes it."""

    def encode(self, *umasks: Umask) -> Encoded | None:
        if encoded := super().encode(*umasks):
            return encoded
        for modifier in {"nf", "ff"} & set(self.event.modifiers):
            one, two = (self.libpfm.encode(self.event, *umasks, f"{modifier}={value}") for value in (1, 2))
            if one and two:
                return Encoded(one.bits & two.bits, one.name)
        return None

    def encode_alone(self, umask: Umask) -> Encoded:
        """With the lowest umask that it needs. Bits in config2 are a filter that libpfm has misplaced."""
        partners = sorted(self.event.umasks, key=lambda u: u.code)
        if (encoded := self.encode(umask)) and not encoded.bits >> 128:
            return encoded
        for partner in (u for u in partners if bool(FILTER.match(u.name)) != bool(FILTER.match(umask.name))):
            if (encoded := self.encode(partner, umask)) and not encoded.bits >> 128:
                # An ordinary umask is recorded without the filter that made libpfm take it.
                return encoded if FILTER.match(umask.name) else Encoded(encoded.bits & WORD, self.own_name(umask))
        # libpfm takes some umasks in no way at all.
        return Encoded(self.event.code | umask.code << 8, self.own_name(umask))

    def own_name(self, umask: Umask) -> str:
        return f"{self.event.name}.{umask.name}"

    def extra_field(self) -> str:
        return "config1"

    def find_groups(self) -> dict[Umask, int]:
        return self.groups_by_kind()

    def excludes(self, umask: Umask) -> int:
        """A C-box uses its opcode filter only if bit 0 of the umask is set. Otherwise, just the umask's own group."""
        opcodes = union([self.groups[u] for u in self.alone if u.name.startswith("OPC_")])
        if opcodes and not umask.name.startswith("OPC_") and not umask.code & 1:
            return opcodes
        is_opcode = umask.name.startswith("OPC") and self.groups[umask] & CONFIG1
        return self.groups[umask] if is_opcode or self.refuses(umask, self.groups[umask]) else 0
