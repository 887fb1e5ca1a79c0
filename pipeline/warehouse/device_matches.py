"""Asks the catalogue about each distinct account of a device, once, and stores its answers."""

import math
from collections.abc import Iterable, Mapping
from functools import cache
from typing import Any

import msgspec
from duckdb import DuckDBPyConnection as Connection

from benchhouse.pipeline.devices.catalogue import Catalogue
from benchhouse.pipeline.devices.model import Device, Resolution, Roof
from benchhouse.pipeline.devices.resolve import resolve
from benchhouse.pipeline.devices.roofs import compute_ceiling, compute_roof, memory_roof
from benchhouse.pipeline.readers.model import ReportedDevice, Setup
from benchhouse.pipeline.staging.identity import as_id, key_of
from benchhouse.pipeline.warehouse.queries import scalar
from benchhouse.pipeline.warehouse.transfer import insert_rows
from benchhouse.schemas.staged import LARGEST, SMALLEST

_UNMATCHED = "SELECT DISTINCT * EXCLUDE (place) FROM staged('setups') ANTI JOIN store.setups USING (setup_key)"


def match_devices(database: Connection, catalogue: Catalogue) -> None:
    """Fills store.setups for the batches in hand."""
    device_ids: dict[Device, str] = {}

    @cache
    def match(encoded: str, declared: str | None) -> tuple[Resolution, tuple[Any, ...]]:
        reported = msgspec.json.decode(encoded, type=ReportedDevice)
        found = resolve(catalogue, reported, declared)
        found = msgspec.structs.replace(found, count=found.count if _plausible(found.count) else None)
        if found.device and found.device not in device_ids:
            device_ids[found.device] = _id_of(found.device)
        return found, _device_columns(reported, found, device_ids)

    rows, first = [], scalar(database, "SELECT count(*) + 1 FROM store.setups")
    unmatched = database.execute(_UNMATCHED).fetchall()
    for number, (setup_key, reported, declared, setup, *asked) in enumerate(unmatched, first):
        found, device_columns = match(reported, declared)
        compute = compute_roof(found, *asked)
        roofs = compute.execution_unit, _giga(compute_ceiling(found)), *_roof(compute), *_roof(memory_roof(found))
        setup_columns = _setup_columns(msgspec.json.decode(setup, type=Setup))
        rows.append((number, setup_key, *device_columns, *setup_columns, *roofs))
    insert_rows(database, "store.setups", rows)
    store_devices(database, device_ids, is_listed=False)


def store_devices(database: Connection, devices: Iterable[Device], is_listed: bool) -> None:
    stored = {device_id for (device_id,) in database.execute("SELECT device_id FROM store.devices").fetchall()}
    new = {device_id: device for device in devices if (device_id := _id_of(device)) not in stored}
    rows = [
        (
            *(device_id, device.name, device.kind, device.vendor, device.architecture, device.target),
            *(_plausible(device.compute_units), device.clock_mhz, device.memory_gb, device.power_limit_watts),
            *(device.dies, device.in_catalogue, bool(device.peaks), is_listed),
        )
        for device_id, device in new.items()
    ]
    insert_rows(database, "store.devices", rows)
    peaks = [
        (device_id, peak.metric, peak.precision, peak.execution_unit, giga, peak.grade, peak.source)
        for device_id, device in new.items()
        for peak in device.peaks
        if (giga := _giga(peak.value))
    ]
    insert_rows(database, "store.peaks", peaks)


def _device_columns(reported: ReportedDevice, found: Resolution, ids: Mapping[Device, str]) -> tuple[Any, ...]:
    device, count = found.device or Device(name=""), found.count
    cards = count and count / device.dies
    card_limit = _plausible(reported.power_limit_watts) or device.power_limit_watts
    return (
        *(ids.get(device), device.name or None, device.kind, device.target or reported.target, device.in_catalogue),
        *(bool(device.peaks), device.most_boost, found.basis, found.reason, count, cards),
        reported.index if reported.index is not None and 0 <= reported.index < 2**31 else None,
        card_limit * math.ceil(cards) if card_limit and cards else None,
    )


def _setup_columns(setup: Setup) -> tuple[Any, ...]:
    details = [f"{name}={words}" for name, words in setup.details.items()]
    settings = {name: _plausible(getattr(setup, name)) for name in ("clock_mhz", "memory_clock_mhz", "power_cap_watts")}
    whole = [*details, *(f"{name}={number:g}" for name, number in settings.items() if number)]
    return ", ".join(whole) or None, ", ".join(details) or None, *settings.values()


def _roof(roof: Roof) -> tuple[Any, ...]:
    return _giga(roof.peak), _giga(roof.low), _giga(roof.high), roof.grade, roof.source, roof.reason


def _giga(rate: float | None) -> float | None:
    return rate / 1e9 if rate and SMALLEST <= rate <= LARGEST else None


def _id_of(device: Device) -> str:
    return as_id(key_of(device))


def _plausible(amount: float | None) -> float | None:
    return amount if amount and 0 < amount < 1e9 else None
