-- materialise: view
-- partition: run_id
-- preview: workload, device, seconds, gflops, gb_per_second, watts

-- A quantity is the main number where that is its metric, else a further number, else it follows from others. Each step
-- is a subquery, which DuckDB plans three times as fast as aliases within one SELECT. Read it from the top.
FROM (
    FROM (
        FROM (
            FROM store.results
            -- Asked once for each case, not for each result.
            JOIN (
                SELECT
                    * REPLACE (nullif(items, 0) AS items, nullif(flops, 0) AS flops, nullif(bytes_moved, 0) AS bytes_moved),
                    store.id(series_key) AS series_id, store.multiplier(factor) AS multiplier, store.divisor(factor) AS divisor,
                    quantity = 'time' AS is_time, quantity = 'item_rate' AS is_item_rate,
                    quantity = 'flop_rate' AS is_flop_rate, quantity = 'int_op_rate' AS is_int_op_rate,
                    quantity = 'memory_bandwidth' AS is_bandwidth, quantity = 'power' AS is_power,
                    quantity = 'energy' AS is_energy, quantity = 'energy_per_item' AS is_energy_per_item,
                    unit IN ('FLOP/s', 'OP/s', 'B/s') AS is_rate, coalesce(starts_with(precision, 'int'), false) AS is_integer
                FROM store.cases
            ) AS cases USING (case_number)
            SELECT
                *, source_value * multiplier / divisor AS value,
                CASE WHEN is_time THEN source_value * multiplier / divisor ELSE further_time END AS seconds
        ) AS printed
        SELECT
            *,
            CASE WHEN is_item_rate THEN value ELSE coalesce(further_item_rate, items / seconds) END AS items_per_second,
            CASE
                WHEN is_flop_rate THEN source_value * (factor / 1e9)
                WHEN further_flop_rate IS NOT NULL THEN further_flop_rate / 1e9
                WHEN NOT (is_integer OR is_int_op_rate) AND further_int_op_rate IS NULL THEN flops / 1e9 / seconds
            END AS gflops,
            CASE
                WHEN is_int_op_rate THEN source_value * (factor / 1e9)
                WHEN further_int_op_rate IS NOT NULL THEN further_int_op_rate / 1e9
                WHEN is_integer AND NOT is_flop_rate AND further_flop_rate IS NULL THEN flops / 1e9 / seconds
            END AS gops,
            CASE
                WHEN is_bandwidth THEN source_value * (factor / 1e9)
                ELSE coalesce(further_memory_bandwidth / 1e9, bytes_moved / 1e9 / seconds)
            END AS gb_per_second,
            CASE WHEN is_power THEN value ELSE further_power END AS printed_watts,
            CASE WHEN is_energy THEN value ELSE further_energy END AS printed_joules,
            CASE WHEN is_energy_per_item THEN value ELSE further_energy_per_item END AS printed_joules_per_item
    ) AS rates
    SELECT *, coalesce(printed_joules_per_item * items_per_second, printed_joules / seconds, printed_watts) AS watts
) AS powered
JOIN store.setups USING (setup_number)
JOIN store.runs USING (run_number)
SELECT
    run_id, run_at, host, tags, measured_commit, store.id(xor(xor(series_key, run_key), setup_key)) AS sweep_id,
    powered.* REPLACE (
        CASE
            WHEN power_scope IS NOT NULL THEN power_scope
            WHEN coalesce(watts, printed_joules_per_item, printed_joules / items) IS NOT NULL THEN 'unstated'
        END AS power_scope
    ),
    CASE WHEN further_judged IS NULL THEN metric ELSE judged_by END AS judged_metric,
    coalesce(further_judged, value) AS judged_value,
    coalesce(printed_joules_per_item, printed_joules / items, watts / items_per_second) AS joules_per_item,

    -- A time with no known amount of work behind it says nothing about efficiency.
    CASE
        WHEN items_per_second IS NOT NULL THEN 'items/s'
        WHEN is_rate THEN unit
        WHEN gflops IS NOT NULL THEN 'FLOP/s'
        WHEN gops IS NOT NULL THEN 'OP/s'
        WHEN gb_per_second IS NOT NULL THEN 'B/s'
    END AS rate_unit,
    coalesce(items_per_second, CASE WHEN is_rate THEN value ELSE 1e9 * coalesce(gflops, gops, gb_per_second) END) AS rate,

    setups.* REPLACE (
        coalesce(further_stated_peak / 1e9, compute_peak) AS compute_peak,
        CASE WHEN further_stated_peak IS NULL THEN compute_peak_grade ELSE 'stated' END AS compute_peak_grade,
        CASE WHEN further_stated_peak IS NULL THEN compute_peak_source ELSE 'as the result file states it' END
            AS compute_peak_source,
        CASE WHEN further_stated_peak IS NULL THEN compute_peak_reason END AS compute_peak_reason
    )
