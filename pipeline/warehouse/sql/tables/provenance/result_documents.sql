-- materialise: view
-- partition: run_id

-- A document that is read with two sets of declarations holds its results twice.
SELECT result_id, run_id, document_id, locator
FROM (
    SELECT result_id, run_number, document_id, locator FROM store.results JOIN store.parses USING (parse_key)
    UNION ALL
    SELECT result_id, run_number, document_id, min(locator)
    FROM store.copies JOIN store.parses USING (parse_key)
    ANTI JOIN (SELECT result_id, document_id FROM store.results JOIN store.parses USING (parse_key))
        USING (result_id, document_id)
    GROUP BY result_id, run_number, document_id
)
JOIN store.runs USING (run_number)
