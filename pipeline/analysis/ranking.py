"""Devices ranked for each card, across device counts, as SQL over `facts`.

A device stands at the middle result of its best setup; of an even number, the worse of the two middle ones. Every
figure in its row is that one result's.
"""

from typing import Literal

from benchhouse.schemas.bundled import bundled_toml

Measure = Literal["speed", "energy", "compute", "memory"]  # the last two are fractions of that peak
SUITES = bundled_toml(__package__, "suites.toml")
RANKABLE = "is_current AND device_kind IS DISTINCT FROM 'system' AND workload <> 'unknown'"
IS_RATE = "(unit IN ('FLOP/s', 'OP/s', 'B/s', 'items/s') AND higher_is_better IS NOT false)"

# Only a rate divides among cards. A time, a score or a collective's rate is ranked among equal numbers of cards, which
# `cards_together` gives. One die's figure is not doubled, as that was not measured.
FIGURES = f"""
SELECT
    * EXCLUDE (flags),
    {IS_RATE} AS _is_rate,
    CASE WHEN _is_rate THEN value WHEN unit = 's' AND higher_is_better IS false THEN rate END AS work_rate,
    CASE WHEN _is_rate THEN unit WHEN work_rate IS NOT NULL THEN rate_unit ELSE unit END AS speed_unit,
    CASE
        WHEN single_core THEN NULL
        WHEN work_rate IS NULL OR suite IN {SUITES["collectives"]} THEN greatest(cards, 1)
    END AS cards_together,
    if(single_core OR cards_together IS NOT NULL, 1, greatest(cards, 1)) AS divided_by,
    coalesce(work_rate / divided_by, value) AS speed,
    CASE
        WHEN joules_per_item IS NOT NULL THEN coalesce(item_unit, 'item')
        WHEN watts IS NOT NULL AND work_rate IS NOT NULL THEN speed_unit[:-3]
        WHEN watts IS NOT NULL AND seconds IS NOT NULL THEN 'call'
    END AS energy_of,
    if(spoils_energy IS true, NULL, coalesce(joules_per_item, watts / work_rate, watts * seconds)) AS joules,
    coalesce(gflops, gops) / compute_peak AS compute_fraction,
    CASE
        WHEN list_contains(flags, 'bandwidth_disagrees') THEN NULL
        WHEN coalesce(gflops, gops) IS NOT NULL AND compute_peak IS NULL THEN NULL  -- that may be the roof that binds
        ELSE gb_per_second / memory_peak
    END AS memory_fraction,
    CASE
        WHEN device IS NULL THEN 'no_device'
        WHEN spoils_speed OR (spoils_energy AND unit IN ('W', 'J')) THEN 'error'
        WHEN cards IS NULL THEN 'no_count'
        WHEN higher_is_better IS NULL AND work_rate IS NULL THEN 'no_direction'
    END AS unranked
FROM facts
LEFT JOIN (
    SELECT * EXCLUDE (run_id) FROM flagged_results WHERE spoils_energy OR list_contains(flags, 'bandwidth_disagrees')
) USING (result_id)
WHERE {RANKABLE}
"""
# A ranking has one kind of peak: the one that its fastest result comes nearer to. The second is an aggregate.
HAS_PEAK = "unranked IS NULL AND coalesce(compute_fraction, memory_fraction) IS NOT NULL"
IS_NEARER_COMPUTE = "arg_max(coalesce(compute_fraction, 0) >= coalesce(memory_fraction, 0), speed)"
# For each measure: its figure, whether more is better, and what else two results must share to be compared.
MEASURES: dict[Measure, tuple[str, str, str]] = {
    "speed": ("speed", "work_rate IS NOT NULL OR higher_is_better", "speed_unit"),
    "energy": ("joules", "false", "coalesce(power_scope, 'unstated') || ' ' || energy_of"),
    "compute": ("compute_fraction", "true", "NULL::VARCHAR"),
    "memory": ("memory_fraction", "true", "NULL::VARCHAR"),
}


def ranking_sql(
    measure: Measure = "speed", condition: str = "true", board: str = "case_id", entrant: str = "device"
) -> str:
    """A query with one row for each entrant on each board, among the results that meet `condition`.

    All three are SQL over FIGURES. With `board = "series_id"`, each device stands at its best size. A ranking is the
    rows with one (board, cards_together, basis). The other columns are entrant, rank, entrants, result_id, case_id,
    figure, and what stands behind it in its setup: results, runs, lowest and highest. FIGURES has the rest.
    """
    figure, more_is_better, basis = MEASURES[measure]
    return f"""
    WITH entries AS MATERIALIZED (
        SELECT
            * EXCLUDE (setup, cards), hash(board, cards_together, basis, entrant) AS entry_key,
            hash(entry_key, case_id, setup, cards) AS setup_key
        FROM (
            SELECT
                result_id, run_id, case_id, setup, cards, {board} AS board, cards_together, {basis} AS basis,
                {entrant} AS entrant, {figure} AS figure, if({more_is_better}, figure, -figure) AS merit
            FROM ({FIGURES})
            WHERE unranked IS NULL AND {figure} IS NOT NULL AND ({condition})
        )
    ),
    middles AS (SELECT entry_key, setup_key, quantile_disc(merit, 0.5) AS middle FROM entries GROUP BY ALL),
    best AS (
        SELECT arg_max(setup_key, (middle, setup_key)) AS setup_key, max(middle) AS middle
        FROM middles GROUP BY entry_key
    ),
    standings AS (
        SELECT
            board, cards_together, basis, entrant, middle, min(result_id) FILTER (merit = middle) AS result_id,
            min(figure) FILTER (merit = middle) AS figure, min(case_id) AS case_id, count(*) AS results,
            count(DISTINCT run_id) AS runs, min(figure) AS lowest, max(figure) AS highest
        FROM entries JOIN best USING (setup_key)
        GROUP BY board, cards_together, basis, entrant, middle
    )
    SELECT * EXCLUDE (middle), rank() OVER (ranking ORDER BY middle DESC) AS rank, count(*) OVER ranking AS entrants
    FROM standings
    WINDOW ranking AS (PARTITION BY board, cards_together, basis)
    """
