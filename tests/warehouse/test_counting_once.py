"""The same result counts once, however and in whatever order it arrives."""

import random
from datetime import date

import pytest

from benchhouse.pipeline.archive import packer
from benchhouse.pipeline.staging import workers
from benchhouse.pipeline.warehouse import changes
from benchhouse.pipeline.warehouse.removal import plan_removal, remove
from benchmarks.large_inputs import write_gemm_tables, write_history
from tests.harness import Warehouse, contents
from tests.samples import (
    A100,
    clpeak_test,
    gemm,
    hemv,
    phoronix_json,
    phoronix_xml,
    pricing,
    roofline,
    sysinfo,
    xcelerit,
)

TESTS = [clpeak_test(repeats=[9000, 9010, 9020]), clpeak_test(19000, "--compute-sp")]
RESULTS = "SELECT result_id, source_value FROM results ORDER BY ALL"


def test_xml_json_and_a_file_that_grew_share_their_results(warehouse):
    warehouse.ingest(
        phoronix_xml(*TESTS), phoronix_json(*TESTS), phoronix_xml(*TESTS, clpeak_test(1400, "--global-bandwidth"))
    )
    counts = "SELECT (SELECT count(*) FROM runs), (SELECT count(*) FROM results), (SELECT count(*) FROM samples)"
    assert warehouse.one(counts) == (1, 3, 3)
    assert warehouse.column("SELECT count(*) FROM result_documents GROUP BY result_id ORDER BY 1") == [1, 3, 3]


def test_a_page_copy_merges_with_the_clean_file_and_equal_rows_stay_apart(warehouse):
    clean = hemv((1000, 50), (2000, 60), (2000, 60))
    page = "hemv.csv at main\n" + "".join(f"{n}\n" for n in range(1, 8)) + f"|\n{clean}|\n"
    warehouse.ingest(clean, page.replace("\n", "\r\n"))
    assert warehouse.column("SELECT source_value FROM results ORDER BY 1") == [50, 60, 60]
    assert warehouse.one("SELECT count(*) FROM result_documents") == 6


def test_a_second_ingest_publishes_nothing(warehouse):
    file = warehouse.write(hemv((1000, 50)))
    assert warehouse.ingest(file).is_new
    assert not warehouse.ingest(file).is_new


@pytest.mark.slow
def test_a_declaration_fills_in_and_is_replaced_without_changing_the_id(warehouse):
    file, query = (
        warehouse.write(gemm(4096, 17550)),
        "SELECT result_id, device, device_basis, ratio FROM gflops_to_peak",
    )
    warehouse.ingest(file)
    result_id, *undeclared = warehouse.one(query)
    assert undeclared == [None, "unknown", None]
    warehouse.ingest(file, device="mi210", function="gemm", precision="fp64")
    warehouse.ingest(file, device=A100, function="gemm", precision="fp64")
    warehouse.publish(from_scratch=True)
    assert warehouse.one(query) == (result_id, A100, "declared", pytest.approx(0.9, rel=0.001))


def test_a_late_companion_causes_a_new_read(warehouse):
    warehouse.ingest(warehouse.write(roofline(21000, 20500), "run/roofline.csv"))
    before = warehouse.sql(RESULTS)
    assert warehouse.column("SELECT DISTINCT device FROM results") == [None]
    warehouse.ingest(warehouse.write(sysinfo("MI200", "gfx90a", 110, 1700), "run/sysinfo.csv"))
    assert warehouse.column("SELECT DISTINCT device FROM results") == ["AMD Instinct MI250X"]
    assert warehouse.sql(RESULTS) == before


def test_the_strictest_terms_of_any_copy_hold(warehouse):
    warehouse.ingest(phoronix_xml(*TESTS), hemv((10, 1)), license="MIT")
    warehouse.ingest(phoronix_json(TESTS[0]), license="CC-BY-NC-4.0")
    assert warehouse.sql("SELECT source_value, commercial_use FROM results ORDER BY 1") == [
        (1, True),
        (9010, False),
        (19000, True),
    ]


def varied_files(house, rng):
    def peak():
        return clpeak_test(repeats=[rng.randrange(8000, 9600)] * 3)

    shared = [peak(), clpeak_test(rng.randrange(1000, 1500), "--global-bandwidth")]
    gpu_banner = "Device ID 0 : AMD Instinct MI250X gfx90a\n"
    files = [
        house.write(phoronix_xml(*shared)),
        house.write(phoronix_json(*shared, peak())),
        house.write(phoronix_json(peak(), clpeak_test(rng.randrange(1000, 1500), "--global-bandwidth"), label="other")),
        house.write(xcelerit(pricing(size=1000), pricing(size=2000), pricing(size=3000, ms=-1))),
        house.write(gpu_banner + hemv((1000, rng.randrange(500, 900)), (2000, 450))),
        house.write(roofline(21000, rng.randrange(19000, 21000)), "run/roofline.csv"),
        house.write(sysinfo("MI200", "gfx90a", 110, 1700), "run/sysinfo.csv"),
    ]
    return [*files, house.write(files[0].read_bytes())]


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(2))
def test_any_order_repeats_removals_and_a_rebuild_give_the_same_tables(tmp_path, monkeypatch, seed):
    rng = random.Random(seed)
    at_once, bit_by_bit = Warehouse(tmp_path, "a"), Warehouse(tmp_path, "b [x]=1")
    files = varied_files(at_once, rng)
    intruder = at_once.write(phoronix_json(clpeak_test(9690), clpeak_test(1550, "--global-bandwidth")))
    at_once.ingest(*files)
    expected = contents(at_once)
    assert expected["roofline"]

    monkeypatch.setattr(packer, "_PACK_DOCUMENTS", 2)
    arrivals = rng.sample([*files, *rng.sample(files, 2), intruder], len(files) + 3)
    for start in range(0, len(arrivals), 3):
        bit_by_bit.ingest(*arrivals[start : start + 3])
    remove(bit_by_bit.home, plan_removal(bit_by_bit.home, [str(intruder)]))
    bit_by_bit.publish()
    assert contents(bit_by_bit) == expected

    monkeypatch.setattr(changes, "_MOST_FACTS_TO_COPY", 0)
    bit_by_bit.publish(from_scratch=True)
    assert contents(bit_by_bit) == expected


@pytest.mark.slow
def test_a_load_too_large_to_derive_at_once_gives_the_same_tables_and_counts(tmp_path, monkeypatch):
    whole, in_parts = Warehouse(tmp_path, "a"), Warehouse(tmp_path, "b")
    files = varied_files(whole, random.Random(0))
    for first in (0, 40):
        write_gemm_tables(tmp_path / str(first), shapes=128, first=first)
    loads = [[*files[:3], tmp_path / "0"], [*files[3:], tmp_path / "40"]]
    for load in loads:
        whole.ingest(*load)
    monkeypatch.setattr(changes, "_MOST_RESULTS_AT_ONCE", 500)
    tables = [in_parts.ingest(*load) for load in loads][-1].summary["tables"]

    assert contents(in_parts) == contents(whole)
    assert tables["results"]["preview_order"].startswith("of a part")
    assert tables["leaderboard"]["rows"] > 0
    assert {name: table["rows"] for name, table in tables.items()} == {
        name: whole.one(f"SELECT count(*) FROM {name}") for name in tables
    }


@pytest.mark.slow
def test_reading_in_several_processes_gives_the_same_tables(tmp_path, monkeypatch):
    alone, spread = Warehouse(tmp_path, "a"), Warehouse(tmp_path, "b")
    files = varied_files(alone, random.Random(0))
    alone.ingest(*files)
    monkeypatch.setattr(packer, "_PACK_DOCUMENTS", 1)
    monkeypatch.setattr(workers, "_LEAST_BYTES_TO_SHARE", 1)
    spread.ingest(*files)
    assert contents(spread) == contents(alone)


def test_no_words_of_a_removed_file_stay_in_the_published_file(warehouse):
    private = warehouse.write(phoronix_json(clpeak_test(1, description="Secret kernel"), graphics="Secret chip"))
    warehouse.ingest(private, phoronix_json(clpeak_test(9690)))
    assert b"Secret" in warehouse.home.warehouse.read_bytes()
    remove(warehouse.home, plan_removal(warehouse.home, [str(private)]))
    warehouse.publish()
    assert b"Secret" not in warehouse.home.warehouse.read_bytes()


@pytest.mark.slow
def test_a_device_that_a_later_declaration_replaces_leaves_every_table(tmp_path):
    corrected, right_at_once = Warehouse(tmp_path, "a"), Warehouse(tmp_path, "b")
    file = corrected.write(hemv((1000, 1)))
    corrected.ingest(file, device="NVIDIA A100")
    for warehouse in (corrected, right_at_once):
        warehouse.ingest(file, device=A100)
    assert contents(corrected) == contents(right_at_once)


@pytest.mark.slow
def test_a_history_built_piecemeal_equals_one_built_at_once(tmp_path, monkeypatch):
    write_history(repository := tmp_path / "repository", commits=12, kernels=3)
    # With each backend in runs of its own, a sweep's partners change as runs arrive between them.
    nights = [
        "run,date,device,workload,backend,size,items,value,unit\n"
        + "".join(
            f"n{day},2026-01-{day:02},{A100},k,{'ab'[day % 2]},{n},{n},{day + n * (1 + day % 2)},s\n" for n in (1, 50)
        )
        for day in range(1, 15)
    ]
    at_once, piecemeal = Warehouse(tmp_path, "a"), Warehouse(tmp_path, "b")
    files = [at_once.write(night) for night in nights]
    for warehouse in (at_once, piecemeal):
        warehouse.configure(f'sources.lab.git = "{repository.as_uri()}"')
    at_once.backfill()
    at_once.ingest(*files)
    expected = contents(at_once)
    assert all(expected[table] for table in ("crossovers", "history", "change_points"))

    monkeypatch.setattr(changes, "_MOST_FACTS_TO_COPY", 0)
    piecemeal.backfill(since=date(2020, 9, 20))
    piecemeal.ingest(*files[:2], *files[-2:])
    piecemeal.backfill()
    piecemeal.ingest(*files)
    piecemeal.ingest(*files[4:7], threads="8")
    assert contents(piecemeal)["crossovers"] != expected["crossovers"]
    piecemeal.ingest(*files[4:7], threads="")
    assert contents(piecemeal) == expected
