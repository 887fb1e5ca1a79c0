"""One side's numbers, as a frame with a row for each result."""

import polars as pl

from benchhouse.pipeline.analysis.boards import some_of
from benchhouse.pipeline.analysis.device_names import did_you_mean
from benchhouse.pipeline.analysis.question import literal, one_of
from benchhouse.pipeline.analysis.ranking import IS_RATE, SUITES
from benchhouse.pipeline.analysis.runs import DEVICES_SQL
from benchhouse.pipeline.analysis.sides import Side
from benchhouse.pipeline.common.errors import ConfigError
from benchhouse.pipeline.warehouse.transfer import frame_from

_METRIC_ALIASES = {"real_time": "time"}  # Google Benchmark's name for it
_ABOUT_MAIN_REPEATS = ["noisy", "bimodal"]
_DIRECTIONS = {"s": False, "J": False, "W": False, "FLOP/s": True, "OP/s": True, "B/s": True, "items/s": True}


def measured_on(side: Side, other: Side, condition: str, metric: str | None) -> pl.DataFrame:
    """Each result's number for `metric`, or for the metric that its benchmark asks to be judged by.

    Results with one `key` may be compared. `errors` names the rules that spoil the number; `flags` may be null.
    """
    database = side.database.cursor()  # the other side may be using the connection
    kinds = {side.kind, other.kind}
    per_card = "device" in kinds
    divides = f"{IS_RATE} AND NOT single_core AND suite NOT IN {SUITES['collectives']}" if metric is None else "false"
    device = f"if({divides} AND cards >= 1, device, {DEVICES_SQL})" if per_card else DEVICES_SQL
    together = f"if({per_card} AND NOT ({divides} AND cards IS NOT NULL), greatest(cards, 1), NULL)"
    divided_by = f"if({per_card} AND {divides}, greatest(cards, 1), 1)"
    # A commit may hold runs on many devices, each of which is held against its own.
    own_device = device if kinds == {"commit"} or "history" in kinds else "NULL"
    chosen = f"FROM facts WHERE {side.condition} AND {condition}"
    query = f"""
    SELECT
        hash(case_id, {together}, {own_device}) AS key, case_id, suite, workload, variant, precision, series, size,
        metric AS main_metric, judged_metric AS metric, unit, item_unit, higher_is_better, result_id, run_id, run_at,
        {device} AS device, setup, {divided_by} AS divided_by, judged_value / {divided_by} AS value
    {chosen}
    """
    results, wanted = frame_from(database, query), metric and _METRIC_ALIASES.get(metric, metric)
    in_runs = one_of("run_id", results["run_id"].unique())
    # Joined here, as DuckDB takes any one run for the smaller table, and would copy it whole.
    flagged = frame_from(
        database, f"SELECT result_id, flags, errors, spoils_speed FROM flagged_results WHERE {in_runs}"
    )
    is_spoilt = pl.col("spoils_speed") | pl.col("unit").is_in(["W", "J"])
    results = results.join(flagged, "result_id", how="left").with_columns(errors=pl.when(is_spoilt).then("errors"))
    further = f"""
    SELECT result_id, metric, value, unit, samples FROM all_measurements
    WHERE {in_runs}
        AND (len(samples) > 0 OR metric IN ('stddev', 'count', {literal(wanted or "")})
            OR ends_with(metric, '_stddev'))
    """
    numbers = frame_from(database, further)
    if wanted and results.height and wanted not in numbers["metric"]:
        query = f"SELECT DISTINCT metric FROM all_measurements WHERE result_id IN (SELECT result_id {chosen})"
        known = [name for (name,) in database.execute(query).fetchall()]
        raise ConfigError(
            f"{side.title} has no metric {metric!r}.{did_you_mean(wanted, known)} It has {some_of(known)}"
        )
    return _with_numbers(results.lazy(), numbers.lazy(), wanted).collect()


def _with_numbers(results: pl.LazyFrame, numbers: pl.LazyFrame, wanted: str | None) -> pl.LazyFrame:
    """With `samples`, or the `deviation` and the count of `repeats` of a tool that prints only those."""
    metric, share = pl.col("metric"), pl.col("divided_by")
    results = results.with_columns(judged_metric=metric, metric=pl.lit(wanted) if wanted else metric)
    is_judged, is_main = metric == pl.col("judged_metric"), metric == pl.col("main_metric")
    deviations = numbers.select("result_id", spread="metric", deviation="value")
    counts = numbers.filter(metric == "count").select("result_id", repeats=pl.col("value").cast(pl.Int64, strict=False))
    direction = pl.col("unit_wanted").replace_strict(_DIRECTIONS, default=None, return_dtype=pl.Boolean)
    flags = pl.col("flags")
    return (
        results.join(numbers, ["result_id", "metric"], how="inner" if wanted else "left", suffix="_wanted")
        .with_columns(spread=pl.when(is_judged).then(pl.lit("stddev")).otherwise(metric + "_stddev"))
        .join(deviations, ["result_id", "spread"], how="left")
        .join(counts, "result_id", how="left")
        .with_columns(
            value=pl.when(is_judged).then("value").otherwise("value_wanted"),
            unit=pl.when(is_judged).then("unit").otherwise("unit_wanted"),
            higher_is_better=pl.when(is_judged | is_main).then("higher_is_better").otherwise(direction),
            flags=pl.when(is_main).then(flags).otherwise(flags.list.filter(~pl.element().is_in(_ABOUT_MAIN_REPEATS))),
            samples=pl.col("samples") / share,
            deviation=pl.col("deviation") / share,
            repeats=pl.when(pl.col("deviation").is_not_null()).then("repeats").fill_null(1),
        )
        .drop("judged_metric", "main_metric", "value_wanted", "unit_wanted", "spread")
    )
