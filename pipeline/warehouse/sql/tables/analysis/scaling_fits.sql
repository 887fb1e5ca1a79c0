-- partition: run_id
-- preview: workload, device, verdict, saturating_size, best_rate, rate_unit ORDER BY sizes DESC
-- filled by: one benchmark at several sizes in one run

-- Time is fitted against work, not size, as a matrix routine's work is not linear in its size. Sums run over sorted
-- lists, so that their rounding does not depend on the order of rows.
WITH labels AS (
    SELECT
        sweep_id, rate_unit, any_value(COLUMNS(['series_id', 'suite', 'workload', 'precision', 'device'])),
        min(series) AS series, min(item_unit) AS item_unit, max(size) FILTER (is_headline) AS headline_size,
        all_flags(flags) AS flags, strictest(commercial_use) AS commercial_use
    FROM facts SEMI JOIN sweeps USING (sweep_id) LEFT JOIN flagged_results USING (result_id)
    WHERE is_current
    GROUP BY sweep_id, rate_unit
),
curves AS MATERIALIZED (
    SELECT
        sweep_id, rate_unit, run_id, sizes AS at_sizes, rates, list_max(rates) AS best,
        [{'x': p[1] * p[2], 't': p[1]} FOR p IN list_zip(seconds, rates) IF p[1] IS NOT NULL] AS timed,
        CASE
            WHEN len(timed) = 0 THEN 'the file gives rates but no times'
            WHEN len(timed) < 3 THEN 'a line needs three timed sizes to be tested'
            WHEN list_max(timed).x < 1.1 * list_min(timed).x THEN 'the work hardly changes with the size'
        END AS reason
    FROM sweeps
    WHERE is_current
),
-- A point's weight is 1, or 1 over its time squared.
weighted AS (
    SELECT
        sweep_id, rate_unit, is_weighted,
        [{'x': p.x, 't': p.t, 'w': if(is_weighted, 1 / (p.t * p.t), 1)} FOR p IN timed] AS points
    FROM curves, (VALUES (false), (true)) AS weightings (is_weighted)
    WHERE reason IS NULL
),
centres AS (
    SELECT
        *, list_sum([p.w FOR p IN points]) AS weight, list_sum([p.w * p.x FOR p IN points]) / weight AS mean_x,
        list_sum([p.w * p.t FOR p IN points]) / weight AS mean_t
    FROM weighted
),
slopes AS (
    SELECT
        *,
        list_sum([p.w * (p.x - mean_x) * (p.t - mean_t) FOR p IN points])
            / list_sum([p.w * (p.x - mean_x) * (p.x - mean_x) FOR p IN points]) AS marginal,
        mean_t - marginal * mean_x AS overhead
    FROM centres
),
lines AS MATERIALIZED (
    SELECT * EXCLUDE (points), list_max([abs((overhead + marginal * p.x) / p.t - 1) FOR p IN points]) AS residual
    FROM slopes
    WHERE isfinite(overhead)
)
SELECT
    labels.*, run_id, reason, len(at_sizes) AS sizes, at_sizes[1] AS smallest_size, at_sizes[-1] AS largest_size,
    if(rate_unit = 'items/s', coalesce(item_unit, 'item'), rate_unit[:-3]) AS work_unit,
    at_sizes[list_position([rate / best >= 0.9 FOR rate IN rates], true)] AS size_at_90,
    at_sizes[list_position([rate / best >= 0.95 FOR rate IN rates], true)] AS size_at_95,
    at_sizes[list_position(rates, best)] AS best_size, best AS best_rate,
    rates[list_position(at_sizes, headline_size)] / best AS headline_fraction_of_best,
    CASE WHEN best_size = largest_size THEN 'still rising' WHEN rates[-1] / best < 0.9 THEN 'falls' ELSE 'saturated' END
        AS verdict,
    if(best_size = largest_size, NULL, size_at_95) AS saturating_size,
    rates[-1] / rates[1] AS batching_gain, rates[-1] / rates[-2] AS last_step_gain,
    if(plain.overhead IS NULL, NULL, 'ordinary least squares') AS fit_method,
    plain.overhead AS overhead_seconds, plain.marginal AS marginal_seconds, plain.residual AS worst_residual,
    plain.residual <= 0.1 AS is_linear,
    by_time.overhead AS weighted_overhead_seconds, by_time.marginal AS weighted_marginal_seconds,
    by_time.residual AS weighted_worst_residual
FROM curves
JOIN labels USING (sweep_id, rate_unit)
LEFT JOIN (FROM lines WHERE NOT is_weighted) AS plain USING (sweep_id, rate_unit)
LEFT JOIN (FROM lines WHERE is_weighted) AS by_time USING (sweep_id, rate_unit)
