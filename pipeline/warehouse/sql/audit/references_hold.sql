-- Each run has its machine, each result its run, case and setup, and each further number and copy has its result.
SELECT result_id FROM store.results
WHERE run_number NOT IN (SELECT run_number FROM store.runs)
    OR case_number NOT IN (SELECT case_number FROM store.cases)
    OR setup_number NOT IN (SELECT setup_number FROM store.setups)
UNION ALL
SELECT run_id FROM store.runs ANTI JOIN store.machines USING (machine_key)
UNION ALL
SELECT result_id
FROM (SELECT result_id, run_number FROM store.measurements UNION ALL SELECT result_id, run_number FROM store.copies)
SEMI JOIN (FROM store.runs SEMI JOIN touched_runs USING (printed_key)) USING (run_number)
ANTI JOIN store.results USING (result_id)
