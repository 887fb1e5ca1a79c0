"""What each case stands at on one side of a comparison: the median of its best setup's results."""

import polars as pl

from benchhouse.pipeline.analysis.baseline import FEWEST_RUNS
from benchhouse.pipeline.analysis.ranking import SUITES

_KEY = pl.col("key")
_OF_THE_FIRST = (
    *("case_id", "suite", "workload", "variant", "precision", "series", "size", "metric", "unit", "item_unit"),
    *("device", "setup", "deviation", "samples", "repeats", "left_out", "setups", "is_mixed", "is_history"),
)


def standings_of(results: pl.DataFrame, is_history: bool) -> pl.DataFrame:
    """One row for each key of `measured_on`. A result with an error counts only if its case has no other."""
    is_alone = results["key"].is_unique()  # as most cases of a large table are, which need no sorting
    several = results.filter(~is_alone).sort("run_at", "result_id", nulls_last=True)
    is_sound = pl.col("errors").is_null()
    sound = (
        pl.concat([results.filter(is_alone), several])
        .with_columns(
            found=pl.len().over(_KEY),
            is_history=pl.col("run_id").n_unique().over(_KEY) >= FEWEST_RUNS if is_history else False,
        )
        .filter(is_sound | ~is_sound.any().over(_KEY))
        .with_columns(left_out=pl.col("found") - pl.len().over(_KEY))
    )
    return _gathered(_along_history(sound) if is_history else _of_best_setup(sound))


def _along_history(results: pl.DataFrame) -> pl.DataFrame:
    """The setup may well change along it, as a compiler is upgraded. Of too few runs, the last stands alone."""
    is_last = pl.col("run_id") == pl.col("run_id").last().over(_KEY)
    return results.filter(pl.col("is_history") | is_last).with_columns(setups=1, is_mixed=False)


def _of_best_setup(results: pl.DataFrame) -> pl.DataFrame:
    way = pl.struct(_KEY, "setup", "divided_by").hash()
    sign = pl.when(pl.col("higher_is_better").first().over(_KEY).fill_null(True)).then(1).otherwise(-1)
    return (
        results.with_columns(way=way)
        .with_columns(
            merit=sign * pl.col("value").median().over("way"),
            setups=pl.col("way").n_unique().over(_KEY),
            is_mixed=pl.col("device").n_unique().over(_KEY) > 1,
        )
        .filter(pl.col("way") == pl.col("way").get(pl.col("merit").arg_max()).over(_KEY))
    )


def _gathered(results: pl.DataFrame) -> pl.DataFrame:
    flags, direction, is_single = pl.col("flags"), pl.col("higher_is_better"), pl.col("results") == 1
    gathered = results.group_by(_KEY).agg(
        pl.col(_OF_THE_FIRST).first(),
        direction.first(),
        results=pl.len(),
        result_ids="result_id",
        values="value",
        value=pl.col("value").median(),
        last_setup=pl.col("setup").last(),
        first_flags=flags.first(),
        flags=flags.explode().drop_nulls().unique(),
        errors=pl.col("errors").drop_nulls().unique(),
        some_rise=direction.any(),
        some_fall=(~direction).any(),
    )
    # Repeats within one invocation agree better than invocations do, so they are not pooled.
    has_samples = is_single & (pl.col("samples").list.len() > 0)
    return gathered.with_columns(numbers=pl.when(has_samples).then("samples").otherwise("values")).with_columns(
        value=pl.when(~pl.col("is_mixed")).then("value"),
        n=pl.max_horizontal(pl.col("numbers").list.len(), pl.when(is_single).then("repeats")).cast(pl.Int64),
        is_one_process=is_single & pl.col("suite").is_in(SUITES["one_process"]),
    )
