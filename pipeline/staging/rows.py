"""Flattens what readers give into the rows of the staged tables."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from itertools import chain
from typing import Any, NamedTuple

import msgspec
import polars as pl
from xxhash import xxh3_64_intdigest

from benchhouse.pipeline.common.clock import as_stored
from benchhouse.pipeline.common.frames import frame_of
from benchhouse.pipeline.readers.common.cells import groups_of
from benchhouse.pipeline.readers.model import (
    NO_SETUP,
    BadRow,
    NoMeasurements,
    Observation,
    ReportedDevice,
    Result,
    ResultTable,
    Run,
)
from benchhouse.pipeline.readers.parse import Parse, Part
from benchhouse.pipeline.staging import identity
from benchhouse.pipeline.staging.cases import Cases, StagedCase
from benchhouse.pipeline.staging.context import Context
from benchhouse.pipeline.staging.licenses import allows_commercial_use
from benchhouse.pipeline.staging.results import Results
from benchhouse.pipeline.staging.setups import Setups
from benchhouse.schemas.staged import STAGED_TABLES

_json = msgspec.json.encode
_POSITIONS = ("run", "case", "device", "setup")


class _Members(NamedTuple):
    """What one tool's output holds, with the staged cases."""

    results: list[Result]
    id_values: list[float]  # what each result's id is made from
    result_cases: list[StagedCase]
    tables: list[tuple[ResultTable, pl.DataFrame]]
    observations: list[tuple[Observation, StagedCase]]
    bad_rows: list[BadRow]


class Rows:
    """The rows of one batch of parses."""

    def __init__(self) -> None:
        self._rows: dict[str, list[tuple[Any, ...]]] = {"parses": [], "runs": [], "observations": [], "rejects": []}
        self._machines: dict[int, tuple[Any, ...]] = {}
        self._cases, self._setups, self._results = Cases(), Setups(), Results()

    def add(self, parse_key: int, document_id: str, context: Context, parse: Parse) -> None:
        status, reason, runs, rows_read = parse.status, parse.reason, list[Run](), 0
        try:
            # All cases first, as completing one may find that the file has no measurements at this path.
            parts = [self._members_of(part, context) for part in parse.parts]
        except NoMeasurements as error:
            status, reason = "no_measurements", str(error)
        else:
            for members in parts:
                runs += self._add_members(parse_key, members, context)
            rows_read = sum(len(part.entries) + sum(table.rows.height for table in part.tables) for part in parse.parts)
        terms = _each_once(run.license for run in runs), _each_once(run.attribution for run in runs)
        row = (parse_key, document_id, context.encode(), bool(context.companions), parse.format and parse.format.name)
        self._rows["parses"].append((*row, status, reason, rows_read, *terms))

    def frames(self) -> dict[str, pl.DataFrame]:
        rows = self._rows | {"machines": list(self._machines.values())}
        results, measurements = self._results.frames()
        keyed = results.with_columns(setup_key=pl.col("device_key").xor("roof_key"))
        return {name: frame_of(STAGED_TABLES[name], rows[name]) for name in rows} | {
            "cases": self._cases.frame(),
            "setups": self._setups.frame(results, self._cases.roofs),
            "results": keyed.drop("device_key", "roof_key"),
            "measurements": measurements,
        }

    def _members_of(self, part: Part, context: Context) -> _Members:
        settings = context.path_settings.get(part.format.name, {}) | context.settings
        results = [entry for entry in part.entries if isinstance(entry, Result)]
        others = [e for e in part.entries if not isinstance(e, Result)] if len(results) < len(part.entries) else []
        observations = [entry for entry in others if isinstance(entry, Observation)]
        observed_cases = self._cases.stage([entry.case for entry in observations], part.format, settings)
        tables = map(_with_positions, part.tables)
        shortest = part.format.shortest_value
        return _Members(
            results,
            list(map(shortest, results)) if shortest else [result.value for result in results],
            self._cases.stage([result.case for result in results], part.format, settings),
            [(table, self._cases.stage_table(table, part.format, settings)) for table in tables],
            list(zip(observations, observed_cases, strict=True)),
            [entry for entry in others if isinstance(entry, BadRow)],
        )

    def _add_members(self, parse_key: int, members: _Members, context: Context) -> list[Run]:
        runs = {id(result.run): result.run for result in members.results}
        runs |= {id(table.runs[i]): table.runs[i] for table, _ in members.tables for i in _used(table, "run")}
        runs |= {id(entry.run): entry.run for entry, _ in members.observations}
        run_keys = {address: identity.key_of(run.identity) for address, run in runs.items() if run.identity}
        if unnamed := {address: run for address, run in runs.items() if not run.identity}:
            devices = None if context.companions else _devices_by_run(members)
            run_keys |= identity.stand_in_keys(unnamed, _rows_by_run(members), devices)
        # Reversed, so that the first of several objects with one identity describes the run.
        distinct = {run_keys[address]: run for address, run in reversed(runs.items())}
        for run_key, run in distinct.items():
            self._add_run(parse_key, run_key, run, context)
        self._add_results(parse_key, members, run_keys, context.device)
        self._add_observations(parse_key, members.observations, run_keys)
        self._rows["rejects"] += [(parse_key, bad.locator, bad.reason) for bad in members.bad_rows]
        return list(distinct.values())

    def _add_run(self, parse_key: int, run_key: int, run: Run, context: Context) -> None:
        hardware, software = _json(run.hardware), _json(run.software)
        machine_key = xxh3_64_intdigest(hardware + software)
        self._machines[machine_key] = machine_key, hardware.decode(), software.decode()
        place = run.host or context.host, identity.encode(context.tags).decode() if context.tags else None
        terms = run.license, run.attribution, allows_commercial_use(run.license)
        run_at = run.run_at and as_stored(run.run_at)
        self._rows["runs"].append(
            (parse_key, run_key, run.label, run_at, *place, run.measured_commit, machine_key, *terms)
        )

    def _add_results(
        self, parse_key: int, members: _Members, run_keys: Mapping[int, int], declared: str | None
    ) -> None:
        results, cases = members.results, members.result_cases
        runs = [run_keys[id(result.run)] for result in results]
        table_runs = [
            _by_row(table, "run", [run_keys.get(id(run)) for run in table.runs]) for table, _ in members.tables
        ]
        printed = [
            0 if result.run.is_one_result else case.printed_key for result, case in zip(results, cases, strict=True)
        ]
        values = [0.0 if r.run.is_one_result else value for r, value in zip(results, members.id_values, strict=True)]
        # One call for the whole file, as equal results are told apart by their occurrence in it.
        result_keys = identity.result_keys(
            list(chain(runs, *(column.to_list() for column in table_runs))),
            list(chain(printed, *(_with_setups(*pair).to_list() for pair in members.tables))),
            list(chain(values, *(_values(table).to_list() for table, _ in members.tables))),
        )
        keys: dict[str, list[Any]] = {
            "parse_key": [parse_key] * len(results),
            "result_key": result_keys[: len(results)],
            "run_key": runs,
            "case_key": [case.case_key for case in cases],
            "roof_key": [case.roof_key for case in cases],
            "is_physical": [case.is_physical for case in cases],
            "device_key": self._setups.stage([(result.device, result.setup) for result in results], declared),
        }
        self._results.add(results, keys)
        start = len(results)
        for (table, table_cases), run_column in zip(members.tables, table_runs, strict=True):
            own = {
                "parse_key": pl.Series([parse_key], dtype=pl.UInt64).new_from_index(0, table.rows.height),
                "result_key": pl.Series(result_keys[start : (start := start + table.rows.height)], dtype=pl.UInt64),
                "run_key": run_column,
                "device_key": self._table_setups(table, declared),
            }
            columns = table_cases.hstack(pl.DataFrame(own))
            self._results.add_table(table, columns)

    def _table_setups(self, table: ResultTable, declared: str | None) -> pl.Series:
        group, firsts = groups_of([table.rows["device"], table.rows["setup"]])
        used = zip(table.rows["device"][firsts], table.rows["setup"][firsts], strict=True)
        keys = self._setups.stage([(table.devices[device], table.setups[setup]) for device, setup in used], declared)
        return pl.Series(keys, dtype=pl.UInt64)[group]

    def _add_observations(
        self, parse_key: int, observations: Iterable[tuple[Observation, StagedCase]], run_keys: Mapping[int, int]
    ) -> None:
        occurrences: dict[int, int] = {}
        for entry, case in observations:
            run_key = run_keys[id(entry.run)]
            key = identity.key_of(run_key, case.printed_key, entry.kind, [float(value) for value in entry.values])
            occurrence = occurrences[key] = occurrences.get(key, -1) + 1
            row = (run_key, case.case_key, entry.locator, entry.kind, entry.note, entry.values)
            self._rows["observations"].append((parse_key, identity.key_of(key, occurrence), *row))


def _with_positions(table: ResultTable) -> ResultTable:
    zeros = pl.Series([0]).new_from_index(0, table.rows.height)
    positions = {name: table.rows.get_column(name, default=zeros).cast(pl.UInt32) for name in _POSITIONS}
    return replace(table, rows=pl.DataFrame(table.rows.to_dict() | positions))


def _used(table: ResultTable, position: str) -> list[int]:
    return table.rows[position].unique(maintain_order=True).to_list()


def _by_row(table: ResultTable, position: str, keys: list[Any]) -> pl.Series:
    return pl.Series(keys, dtype=pl.UInt64)[table.rows[position]]


def _with_setups(table: ResultTable, cases: pl.DataFrame) -> pl.Series:
    """Each row's printed case and its setup. People type round numbers, which two setups may well share."""
    setups = [0 if setup == NO_SETUP else identity.key_of(setup) for setup in table.setups]
    return cases["printed_key"] ^ _by_row(table, "setup", setups)


def _values(table: ResultTable) -> pl.Series:
    values = table.rows["value"].cast(pl.Float64)
    return values.fill_null(float("nan")) if values.has_nulls() else values


def _rows_by_run(members: _Members) -> dict[int, list[tuple[int, float | str]]]:
    """Each row's printed case and value, under its run's address."""
    rows: dict[int, list[tuple[int, float | str]]] = defaultdict(list)
    for result, case in zip(members.results, members.result_cases, strict=True):
        rows[id(result.run)].append((case.printed_key, float(result.value)))
        if result.setup.clock_mhz:  # neighbouring clocks may give the same time, to all its digits
            rows[id(result.run)].append((case.printed_key, f"{result.setup.clock_mhz:g} MHz"))
    for table, cases in members.tables:
        runs = _by_row(table, "run", list(map(id, table.runs)))
        by_run = (
            pl.DataFrame({"run": runs, "case": cases["printed_key"], "value": _values(table)}).group_by("run").all()
        )
        for address, printed_keys, values in by_run.iter_rows():
            rows[address] += zip(printed_keys, values, strict=True)
    for entry, case in members.observations:
        rows[id(entry.run)].append((case.printed_key, entry.kind))
    return rows


def _devices_by_run(members: _Members) -> Iterator[tuple[int, ReportedDevice]]:
    yield from {(id(result.run), result.device) for result in members.results}
    for table, _ in members.tables:
        runs, devices = table.rows["run"], table.rows["device"]
        _, firsts = groups_of([runs, devices])
        for run, device in zip(runs[firsts], devices[firsts], strict=True):
            yield id(table.runs[run]), table.devices[device]


def _each_once(texts: Iterable[str | None]) -> str | None:
    return "; ".join(filter(None, dict.fromkeys(texts))) or None
