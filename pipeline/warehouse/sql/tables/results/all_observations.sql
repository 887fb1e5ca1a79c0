-- materialise: view
-- partition: run_id
-- preview: kind, workload, variant, note, is_current
SELECT
    store.id(observation_key) AS observation_id, run_id, case_id, kind, suite, workload, variant, note, source_values,
    source_unit, document_id, locator, observations.is_current
FROM store.observations JOIN store.cases USING (case_number) JOIN store.parses USING (parse_key) JOIN store.runs USING (run_number)
