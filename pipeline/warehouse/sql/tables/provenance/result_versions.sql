-- materialise: view
-- partition: run_id
-- preview: source, path, commit_number, commit_sha, locator
SELECT result_id, run_id, case_id, locator, file_versions.*
FROM (
    SELECT result_id, run_number, case_number, parse_key, locator FROM store.results
    UNION ALL
    SELECT result_id, run_number, case_number, parse_key, locator FROM store.copies
)
JOIN store.file_versions USING (parse_key)
JOIN store.runs USING (run_number)
JOIN store.cases USING (case_number)
