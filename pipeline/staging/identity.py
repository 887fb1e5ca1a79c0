"""The hashes that make the same run, case or result count once. A change here changes ids that users have quoted."""

import struct
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import repeat

import msgspec
from xxhash import xxh3_64_intdigest

from benchhouse.pipeline.readers.model import Case, Params, ReportedDevice, Run
from benchhouse.schemas.units import Conversion, to_base

encode = msgspec.json.Encoder(order="sorted").encode
_result_bytes = struct.Struct("<QQdI").pack


def key_of(*parts: object) -> int:
    return xxh3_64_intdigest(encode(parts))


def as_id(key: int) -> str:
    return f"{key:016x}"


def conversion_of(unit: str | None, true_unit: str | None) -> Conversion | None:
    return to_base(true_unit or unit)


def plain_params(params: Params) -> Params:
    """8 and 8.0 are one value."""
    return {key: value if isinstance(value, str) else float(value) for key, value in params.items()}


def case_text(case: Case, params: Params) -> str:
    """What is hashed for a case's id. `params` are plain, and stand in for the case's own."""
    conversion = conversion_of(case.unit, case.true_unit)
    unit = conversion.unit if conversion else case.unit
    return encode((case.suite, case.workload, case.precision, params, case.metric, unit)).decode()


def result_keys(runs: Sequence[int], case_keys: Sequence[int], values: Sequence[float]) -> list[int]:
    """Equal values of one case in one run are told apart by their occurrence."""
    keys = list(map(xxh3_64_intdigest, map(_result_bytes, runs, case_keys, values, repeat(0))))
    if len(set(keys)) < len(keys):
        seen: Counter[int] = Counter()
        for index, key in enumerate(keys):
            keys[index] = xxh3_64_intdigest(_result_bytes(runs[index], case_keys[index], values[index], seen[key]))
            seen[key] += 1
    return keys


def stand_in_keys(
    runs: Mapping[int, Run],
    rows: Mapping[int, list[tuple[int, float | str]]],
    devices: Iterable[tuple[int, ReportedDevice]] | None,
) -> dict[int, int]:
    """Keys for runs that print no identity: their rows, so that a re-saved copy merges and a changed log does not,
    and what the file prints of where and when they ran.

    Runs, rows and devices are matched by the run's address. `devices` is None where a companion may have given those
    words, as a key must not change when one arrives.
    """
    devices_of: dict[int, set[str]] = defaultdict(set)
    for address, device in devices or ():
        if words := [word for word in (device.name, device.target, device.compute_units, device.index) if word]:
            devices_of[address].add(" ".join(map(str, words)).casefold())
    keys, alike = {}, Counter[int]()
    for address, run in runs.items():
        key = key_of(rows[address])
        place = (run.host, run.run_at, sorted(devices_of[address]))
        if devices is not None and any(place):
            key = key_of(key, *place)
        keys[address] = key_of(key, alike[key])  # two invocations with the same numbers are still two
        alike[key] += 1
    return keys
