-- No result, run, machine, case, setup or device is stored twice.
SELECT 'results' FROM store.results HAVING count(DISTINCT result_id) < count(*)
UNION ALL SELECT 'runs' FROM store.runs HAVING count(DISTINCT run_key) < count(*)
UNION ALL SELECT 'machines' FROM store.machines HAVING count(DISTINCT machine_key) < count(*)
UNION ALL SELECT 'cases' FROM store.cases HAVING count(DISTINCT case_key) < count(*)
UNION ALL SELECT 'setups' FROM store.setups HAVING count(DISTINCT setup_key) < count(*)
UNION ALL SELECT 'devices' FROM store.devices HAVING count(DISTINCT device_id) < count(*)
