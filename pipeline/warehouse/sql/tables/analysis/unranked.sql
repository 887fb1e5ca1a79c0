-- partition: case_id
-- preview: workload, variant, device, device_count, reason ORDER BY results DESC
WITH shared AS (
    SELECT case_id FROM entrants GROUP BY case_id
    HAVING min(hash(device_id)) < max(hash(device_id))
        -- Spares the common case, in which all are ranked, the search below.
        AND (count(reason) > 0 OR min(whole_cards) < max(whole_cards))
)
SELECT
    case_id, device_id, device_count, min(suite) AS suite, min(workload) AS workload, min(variant) AS variant,
    min(precision) AS precision, min(device) AS device, count(*) AS results, min(result_id) AS result_id,
    if(
        count(reason) = count(*), min(reason),
        'No other device that can be ranked ran it in this number. `benchhouse rank` compares across numbers.'
    ) AS reason
FROM (SELECT *, whole_cards AS device_count FROM entrants SEMI JOIN shared USING (case_id)) AS entrant
ANTI JOIN leaderboard USING (case_id, device_id, device_count)
GROUP BY case_id, device_id, device_count
