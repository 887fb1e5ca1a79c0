-- materialise: view
-- partition: run_id
-- preview: workload, device, metric, value, unit, is_current
SELECT
    run_id, workload, device, numbers.*,
    store.in_base(source_value, numbers.factor) AS value,
    [store.in_base(sample, numbers.factor) FOR sample IN source_samples] AS samples
FROM (
    SELECT
        result_id, run_number, case_number, setup_number, is_current, metric, true AS is_main, unit, source_unit, factor,
        source_value, source_samples, dropped
    FROM store.results JOIN store.cases USING (case_number)
    UNION ALL
    SELECT
        result_id, run_number, case_number, setup_number, is_current, metric, false, unit, source_unit, factor,
        source_value, source_samples, []
    FROM store.measurements
) AS numbers
JOIN store.runs USING (run_number)
JOIN store.cases USING (case_number)
JOIN store.setups USING (setup_number)
