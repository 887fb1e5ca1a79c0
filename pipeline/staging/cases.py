"""The cases of one batch. Each is worked out once, however many results share it."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import Any

import msgspec
import polars as pl
from msgspec import Struct
from xxhash import xxh3_64_intdigest

from benchhouse.pipeline.common.frames import frame_of
from benchhouse.pipeline.readers.format import Format
from benchhouse.pipeline.readers.model import Case, ResultTable
from benchhouse.pipeline.staging import identity
from benchhouse.pipeline.staging.case_rows import described, described_rows, own_columns
from benchhouse.schemas.staged import StagedCases

_KNOWN_ROWS = {"case_key": pl.UInt64, "printed_key": pl.UInt64}


class StagedCase(Struct, gc=False):
    printed_key: int  # goes into a result's id, so it knows nothing of declarations
    case_key: int
    roof_key: int  # stands for its entry in `Cases.roofs`
    is_physical: bool


class Cases:
    def __init__(self) -> None:
        self.roofs: dict[int, tuple[Any, ...]] = {}  # the precision, the execution unit and single_core
        self._rows: dict[int, tuple[Any, ...]] = {}
        self._frames: list[pl.DataFrame] = []
        self._known_rows = pl.DataFrame(schema=_KNOWN_ROWS)
        # Readers reuse their Case objects, so each is found again by its address, for as long as it is kept alive.
        self._by_address: dict[str, dict[int, StagedCase]] = defaultdict(dict)
        self._by_content: dict[int, StagedCase] = {}
        self._kept_alive: list[Case] = []

    def stage(self, cases: Iterable[Case], format: Format, settings: Mapping[str, str]) -> list[StagedCase]:
        known = self._by_address[f"{format.name}{settings}" if settings else ""]

        def new(printed: Case) -> StagedCase:
            self._kept_alive.append(printed)
            staged = known[id(printed)] = self._stage(printed, _completed(printed, format, settings))
            return staged

        return [known.get(id(case)) or new(case) for case in cases]

    def stage_table(self, table: ResultTable, format: Format, settings: Mapping[str, str]) -> pl.DataFrame:
        """The fields of StagedCase for each row."""
        params = {each.name.removeprefix("params."): each for each in table.rows if each.name.startswith("params.")}
        pairs = [(printed, _completed(printed, format, settings)) for printed in table.cases]
        given = format.complete_rows(table.rows, [case for _, case in pairs]) if format.complete_rows else table.rows
        own = own_columns(given, params, settings.get("items"))
        keys = [(identity.key_of(pair, own.columns), *self._roof_of(pair[1])) for pair in pairs]
        schema = {"template": pl.UInt64, "roof_key": pl.UInt64, "is_physical": pl.Boolean}
        rows = pl.DataFrame(keys, schema=schema, orient="row")[table.rows["case"]].hstack(own)
        case_keys = rows[["template", *own.columns]].hash_rows().alias("case_key")
        printed_keys = self._printed_keys(case_keys)
        if printed_keys.has_nulls():
            is_new = printed_keys.is_null() & case_keys.is_first_distinct()
            new_rows = described_rows(pairs, rows.hstack([table.rows["case"], case_keys]).filter(is_new), params)
            self._frames.append(new_rows.drop("printed_key"))
            self._known_rows = pl.concat([self._known_rows, new_rows.select(*_KNOWN_ROWS)], rechunk=True)
            printed_keys = self._printed_keys(case_keys)
        return rows[["roof_key", "is_physical"]].hstack([case_keys, printed_keys])

    def _printed_keys(self, case_keys: pl.Series) -> pl.Series:
        return case_keys.to_frame().join(self._known_rows, "case_key", how="left", maintain_order="left")["printed_key"]

    def frame(self) -> pl.DataFrame:
        return pl.concat([frame_of(StagedCases, list(self._rows.values())), *self._frames])

    def _stage(self, printed: Case, case: Case) -> StagedCase:
        content = xxh3_64_intdigest(msgspec.json.encode(case if case is printed else (printed, case)))
        if content not in self._by_content:
            printed_key, self._rows[content] = described(content, printed, case)
            self._by_content[content] = StagedCase(printed_key, content, *self._roof_of(case))
        return self._by_content[content]

    def _roof_of(self, case: Case) -> tuple[int, bool]:
        """The key of the roof that it asks for, and whether its unit is a physical one."""
        roof = case.precision, case.execution_unit, case.single_core
        self.roofs[key := identity.key_of(roof)] = roof
        return key, identity.conversion_of(case.unit, case.true_unit) is not None


def _completed(printed: Case, format: Format, settings: Mapping[str, str]) -> Case:
    return format.complete(printed, settings) if settings else printed
