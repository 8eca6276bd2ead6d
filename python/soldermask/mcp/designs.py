"""The assistant's working designs: kept by name, so that a change need not repeat the whole."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import orjson

from soldermask.model.design import Design
from soldermask.model.design_file import design_json, parse_design, read_design
from soldermask.workspace.builds import Builds, slug
from soldermask_base.errors import InputError
from soldermask_base.files import write_atomic

Fields = Mapping[str, Any]
FOLDER = "designs"
NAMES_SHOWN = 20


@dataclass(frozen=True, slots=True)
class Designs:
    builds: Builds

    def path(self, name: str) -> Path:
        return self.builds.folder / FOLDER / f"{slug(name)}.json"

    def get(self, given: Fields | str) -> Design:
        """A design written out, the name of a kept one, or the path of a design file."""
        if not isinstance(given, str):
            return _design(given)
        if given.lower().endswith(".json"):
            return read_design(self.builds.folder / Path(given).expanduser())
        if self.path(given).is_file():
            return read_design(self.path(given))
        kept = sorted(path.stem for path in (self.builds.folder / FOLDER).glob("*.json"))
        known = ", ".join(kept[:NAMES_SHOWN]) or "none yet"
        raise InputError(f"no design is called {given!r:.80} (kept: {known}); call check_design")

    def keep(self, design: Design) -> Design:
        write_atomic(self.path(design.name), design_json(design))
        return design


def edited(
    design: Design,
    *,
    remove: Sequence[str],
    parts: Sequence[Fields],
    nets: Sequence[Fields],
    connect: Mapping[str, str | None],
    board: Fields,
) -> Design:
    """The design after each kind of change, in the order of the arguments."""
    whole = orjson.loads(design_json(design))
    names = {part.ref for part in design.parts} | {net.name for net in design.nets}
    if unknown := [name for name in remove if name not in names]:
        raise InputError(f"remove: no part or net is called {', '.join(unknown)}")
    for net in whole["nets"]:
        net["pins"] = [pin for pin in net["pins"] if pin.partition(".")[0] not in remove]
    whole["parts"] = _merged(whole["parts"], parts, "ref", remove)
    whole["nets"] = _merged(whole["nets"], nets, "name", remove)
    for pin, name in connect.items():
        _connect(whole["nets"], pin, name)
    whole["nets"] = [net for net in whole["nets"] if net.get("pins") != []]
    return _design(whole | {"board": whole["board"] | dict(board)})


def _merged(
    old: Sequence[Fields], new: Sequence[Fields], key: str, remove: Sequence[str]
) -> list[dict[str, Any]]:
    rows = {row[key]: dict(row) for row in old if row[key] not in remove}
    for row in new:
        if not isinstance(row.get(key), str):
            raise InputError(f"each changed part or net needs its `{key}`")
        # The value and package of the part that was there do not describe another.
        replaced = row.get("search") not in (None, rows.get(row[key], {}).get("search"))
        stale = dict.fromkeys(("value", "package", "exclude") if replaced else ())
        rows[row[key]] = rows.get(row[key], {}) | stale | dict(row)
    return list(rows.values())


def _connect(nets: list[dict[str, Any]], pin: str, name: str | None) -> None:
    if not all(isinstance(net.setdefault("pins", []), list) for net in nets):
        raise InputError("a net's `pins` must be a list")
    holders = [net for net in nets if pin in net["pins"]]
    for net in holders:
        net["pins"].remove(pin)
    if not name:
        if not holders:
            raise InputError(f"connect: {pin} is on no net; spell it as the design does")
    elif target := next((net for net in nets if net["name"] == name), None):
        target["pins"].append(pin)
    else:
        nets.append({"name": name, "pins": [pin]})


def _design(fields: Fields) -> Design:
    try:
        return parse_design(orjson.dumps(fields).decode())
    except orjson.JSONEncodeError as error:
        raise InputError(f"design: {error}") from None
