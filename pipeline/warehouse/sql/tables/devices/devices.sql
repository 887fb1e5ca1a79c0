-- preview: device, results, has_peaks, reason ORDER BY results DESC
WITH used AS (
    SELECT device_id, sum(n) AS results, min(device_reason) AS reason
    FROM (SELECT setup_number, count(*) AS n FROM store.results WHERE is_current GROUP BY ALL) JOIN store.setups USING (setup_number)
    GROUP BY ALL
)
SELECT devices.*, reason, coalesce(results, 0) AS results
FROM store.devices LEFT JOIN used USING (device_id)
WHERE is_listed OR results > 0
ORDER BY results DESC, device, device_id
