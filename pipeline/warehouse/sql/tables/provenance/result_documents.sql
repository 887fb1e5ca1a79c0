-- materialise: view
-- partition: run_id
FROM (
    SELECT result_id, run_number, parse_key, locator FROM store.results
    UNION ALL
    SELECT result_id, run_number, parse_key, locator FROM store.copies WHERE is_first_in_document
)
JOIN store.parses USING (parse_key)
JOIN store.runs USING (run_number)
