import csv
import io
import subprocess
import sys

import duckdb
import polars as pl
import pytest

import benchhouse
from tests.harness import Warehouse
from tests.in_process import command, table

A100, H100, V100, T4 = "NVIDIA A100 SXM4 40GB", "NVIDIA H100 SXM5 80GB", "NVIDIA Tesla V100 SXM2 16GB", "NVIDIA T4"
MI250X = "AMD Instinct MI250X"
MARKUP = "=a|b <img src=x> [c](d) @team *e*"


def results(workload, device, *values, unit="tokens/s", **columns):
    """Each value is a run of its own."""
    return [
        {"run": f"{workload} {place} {columns}", "workload": workload, "device": device, "value": value, "unit": unit}
        | columns
        for place, value in enumerate(values)
    ]


def priced(device, milliseconds, options, watts, scope="device"):
    work = {"items": options, "item_unit": "option", "power_w": watts, "power_scope": scope}
    return results("pricing", device, milliseconds, unit="ms", **work)


PUBLIC = [
    *results("chat-7b", H100, 8000, device_count=8, scenario="Offline"),
    *results("chat-7b", H100, 900, scenario="Offline"),
    *results("chat-7b", A100, 300, 400, 500, 9000, scenario="Offline"),
    *results("chat-7b", V100, 100, scenario="Offline"),
    *results("chat-7b", "", 100, scenario="Offline"),
    *results("chat-7b", H100, 700, scenario="Server"),
    *(row for device in (H100, A100, V100, T4) for row in results("chat-7b-long", device, 50, scenario="Offline")),
    *results("solve", A100, 10, unit="s"),
    *results("solve", V100, 20, unit="s"),
    *results("solve", H100, 1, unit="s", device_count=4),
    *priced(A100, 1, 1000, 100),
    *priced(A100, 4, 8000, 300),
    *priced(V100, 8, 8000, 200),
    *priced(H100, 1, 8000, 1000, "system"),
    *results("dgemm", A100, 9000, unit="GFLOP/s", precision="fp64", execution_unit="vector"),
    *results("dgemm", H100, 20000, unit="GFLOP/s", precision="fp64", execution_unit="vector"),
    *results("dgemm", V100, 70000, unit="GFLOP/s", precision="fp64", execution_unit="vector"),
]
ONE_DIE = """Platform: AMD Accelerated Parallel Processing
  Device: gfx90a
    Compute units   : 110
    Clock frequency : 1700 MHz

    Global memory bandwidth (GBPS)
      float   : 1100.00
      float4  : 1200.00
"""


@pytest.fixture(scope="module")
def house(tmp_path_factory):
    house = Warehouse(tmp_path_factory.mktemp("rank"))
    house.write(table(PUBLIC), "open/list.csv")
    own = [*results("chat-7b", A100, 350, scenario="Offline", host="vault9"), *results("odd", T4, 1, model=MARKUP)]
    house.write(table(results("mixed", A100, 1, a="x", b="y")), "own/one.csv")
    house.write(table(results("mixed", V100, 2, b="y", a="x")), "own/other.csv")
    house.write(table(own), "own/vault9-mine.csv")
    house.write(ONE_DIE, "own/clpeak.log")
    house.configure(
        f'[sources.open]\nfolder = "{house.files}/open"\npublic = true\nlicense = "CC-BY-NC-4.0"\n'
        f'[sources.own]\nfolder = "{house.files}/own"\n'
    )
    house.sync()
    return house


def ranked(house, *arguments):
    return [(row["device"], row["value"]) for row in command(house, "rank", *arguments, "--format", "json").json]


def said(house, *arguments, expect=0):
    output = command(house, *arguments, expect=expect)
    return " ".join((output.out + output.err).split())


def test_rates_are_for_one_card_at_the_worse_middle_result_and_own_results_have_their_own_row(house):
    assert ranked(house, "chat-7b") == [(H100, 1000), (A100, 400), (A100, 350), (V100, 100)]
    text = said(house, "rank", "chat-7b")
    for fact in (f"{A100} (yours) 350", "ran on 8 cards", "CC-BY-NC-4.0, no commercial use", "1 result with no device"):
        assert fact in text


def test_each_figure_is_one_results(house):
    for row in command(house, "rank", "chat-7b", "--format", "json").json:
        assert house.one("SELECT value / cards FROM results WHERE result_id = ?", row["result_id"]) == row["value"]


def test_other_cases_come_with_the_filters_that_pick_them(house):
    text = said(house, "rank", "chat-7b")
    assert "--where scenario=Server (1 device)" in text and "--where workload=chat-7b-long (4 devices)" in text
    assert ranked(house, "chat-7b", "--where", "scenario=server") == ranked(house, "SERVER", "chat") == [(H100, 700)]
    assert len(ranked(house, "chat-7b", "--where", "workload=chat-7b-long")) == len(ranked(house, "chat")) == 4


def test_the_order_of_params_in_a_file_splits_no_ranking(house):
    assert ranked(house, "mixed") == [(V100, 2), (A100, 1)]


def test_a_time_is_never_divided_among_cards(house):
    assert ranked(house, "solve") == [(A100, 10), (V100, 20)]
    assert f"{H100}: ran on another number of cards" in said(house, "rank", "solve")
    assert ranked(house, "solve", "--where", "cards=4") == [(H100, 1)]


def test_each_device_stands_at_its_best_size(house):
    assert ranked(house, "pricing") == [(H100, 8e6), (A100, 2e6), (V100, 1e6)]
    assert ranked(house, "pricing", "--where", "size=1e3") == [(A100, 1e6)]


def test_energy_keeps_to_one_scope_and_takes_speed_from_the_same_result(house):
    first, second = command(house, "rank", "pricing", "--by", "energy", "--format", "json").json
    assert (first["device"], first["value"], first["speed"]) == (A100, pytest.approx(1e-4), 1e6)
    assert second["device"] == V100
    assert f"{H100}: power of another scope (system)" in said(house, "rank", "pricing", "--by", "energy")
    assert ranked(house, "pricing", "--by", "energy", "--where", "power_scope=system")[0][0] == H100


def test_peak_has_its_own_order_and_an_impossible_result_is_left_out(house):
    assert [device for device, _ in ranked(house, "dgemm")] == [H100, A100]
    assert ranked(house, "dgemm", "--by", "peak")[0] == (A100, pytest.approx(0.93, abs=0.01))
    assert f"{V100}: each result has an error flag" in said(house, "rank", "dgemm")


def test_one_die_says_so_and_is_not_doubled(house):
    assert ranked(house, "clpeak") == [(MI250X, 1.2e12)]
    assert f"{MI250X} (one die of two) 1,200" in said(house, "rank", "clpeak")


def test_cost_is_rent_or_else_ownership_with_electricity(house):
    prices = house.write(
        "electricity_per_kwh = 0.5\npue = 2\n[devices.a100]\nrent_per_hour = 3.6\n[devices.V100]\nown_per_hour = 0.36\n"
    )
    by_cost = ("pricing", "--by", "cost", "--prices", str(prices))
    assert ranked(house, *by_cost) == [(V100, pytest.approx(1e-10 + 2e-4 / 3.6e6)), (A100, pytest.approx(5e-10))]
    assert f"{H100}: the prices file has no price" in said(house, "rank", *by_cost)
    assert "needs --prices" in said(house, "rank", "pricing", "--by", "cost", expect=2)


@pytest.mark.parametrize(
    ("arguments", "hint"),
    [
        (["pricng"], "Did you mean 'pricing'?"),
        (["chat", "ofline"], "Did you mean 'Offline'?"),
        (["chat", "--where", "scenario=Servr"], "Did you mean 'Server'?"),
        (["chat", "--where", "senario=Server"], "Did you mean 'scenario'?"),
        (["chat", "--where", "scenario"], "KEY=VALUE"),
        (["chat", "--where", "cards=many"], "takes a number"),
        (["'; DROP TABLE results; --"], "no benchmark fits"),
        (["chat", "--where", "a'\"=b'"], "none of those has"),
        ([], "name a benchmark"),
    ],
)
def test_what_fits_nothing_gets_a_suggestion(house, arguments, hint):
    assert hint in said(house, "rank", *arguments, expect=2)


def test_a_word_may_name_a_device(house):
    assert ranked(house, "pricing", "h100", "sxm", "v100") == [(H100, 8e6), (V100, 1e6)]


@pytest.mark.parametrize("words", ["chat-7b", "pricing", "clpeak", "odd"])
def test_it_fits_80_columns(house, words, monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")
    assert max(map(len, command(house, "rank", words).out.splitlines())) <= 80


def test_markdown_cites_public_addresses_and_keeps_private_ones_back(house):
    text = command(house, "rank", "chat-7b", "--format", "markdown").out
    assert "open/list.csv" in text and "mine.csv" in text
    assert "/own" not in text and "vault9" not in text


def test_text_from_files_stays_text(house):
    text = command(house, "rank", "odd", "--format", "markdown").out
    assert r"a\|b &lt;img src=x&gt; \[c\](d) @&#8203;team \*e\*" in text
    (row,) = csv.DictReader(io.StringIO(command(house, "rank", "odd", "--format", "csv").out))
    assert row["variant"] == f"model={MARKUP}"


def sized(house, *arguments):
    rows = command(house, "size", "pricing", *arguments, "--format", "json").json
    return {row["device"]: row for row in rows}


def test_size_gives_cards_time_and_measured_energy_and_invents_no_price(house):
    rows = sized(house, "--items", "1.8e10", "--within", "1h")
    assert [(device, row["cards"]) for device, row in rows.items()] == [(H100, 1), (A100, 3), (V100, 5)]
    row = rows[A100]
    assert (row["seconds"], row["kwh"], row["power_scope"]) == (3000, pytest.approx(0.75), "device")
    assert [row[name] for name in ("cost", "idle_kwh", "overhead_kwh", "cards_high")] == [None] * 4


def test_size_shows_what_is_added_to_the_energy_apart(house):
    prices = house.write(
        '\ufeffcurrency = "EUR"\nelectricity_per_kwh = 0.2\nPUE = 1.5\n[devices."A100 SXM"]\nown_per_hour = 1\n'
        "idle_watts = 50\n[devices.h100]\nrent_per_hour = 8\n[devices.B200]\nrent_per_hour = 9\n"
    )
    arguments = ("--items", "18 billion", "--within", "60 min", "--prices", str(prices))
    rows = sized(house, *arguments)
    assert list(rows) == [A100, H100, V100]
    assert [rows[A100][name] for name in ("kwh", "idle_kwh", "overhead_kwh", "cost")] == pytest.approx(
        [0.75, 0.025, 0.3875, 2.5 + 0.2 * 1.1625]
    )
    assert (rows[H100]["cost"], rows[V100]["cost"]) == (pytest.approx(5), None)
    memo = said(house, "size", "pricing", *arguments, "--format", "markdown")
    for fact in (f"3 x {A100}", "2.73 EUR", "PUE is 1.5", "no commercial use", "SHA-256", "ingest FILE --device B200"):
        assert fact in memo


def test_size_spans_the_noise_and_counts_whole_systems_too(house):
    rows = command(house, "size", "chat-7b", "--items", "9,000", "--within", "3s", "--format", "json").json
    assert (rows[0]["cards"], rows[0]["cards_as_measured"]) == (3, 8)
    assert [rows[1][name] for name in ("cards_low", "cards", "cards_high")] == [1, 8, 10]


def test_size_says_what_to_run_on_a_device_with_no_data(house):
    text = said(house, "size", "pricing", "--items", "1e9", "--within", "1h30m", "--where", "device=MI300X")
    assert "MI300X: run plain-csv pricing on it" in text and "benchhouse ingest FILE --device MI300X" in text


@pytest.mark.parametrize(("items", "within"), [("many", "4h"), ("0", "4h"), ("1,5", "4h"), ("1", "4"), ("1", "0h")])
def test_size_refuses_what_is_no_count_or_no_time(house, items, within):
    command(house, "size", "pricing", "--items", items, "--within", within, expect=2)


@pytest.mark.parametrize(
    ("prices", "cause"),
    [
        ("device,price\nH100,2", "is not TOML"),
        ("electricity = 0.1", "Did you mean"),
        ("pue = 0.3", "at least 1"),
        ('electricity_per_kwh = "$0.15"', "no quotes or unit"),
        ("[devices]\nH100 = 2.5", "must be a table"),
        ("[devices.H100]\nrent_per_hour = 2\npue = 1.2", "Move it above"),
        ("[devices.H100]\nrent_per_hour = 2\nown_per_hour = 1", "both"),
        ("[devices.H100]\nrent_per_hour = nan", "must be a number"),
    ],
)
def test_a_mistake_in_the_prices_file_is_named(house, prices, cause):
    file = str(house.write(prices))
    message = said(house, "rank", "pricing", "--prices", file, expect=2)
    assert cause in message and file in message


def test_python_gives_the_commands_rows_as_typed_frames(house):
    home = house.home.path
    frame = benchhouse.rank("chat-7b", where={"scenario": "Offline"}, home=home)
    assert frame.to_dicts() == command(house, "rank", "chat-7b", "--format", "json").json
    assert benchhouse.size("pricing", items=1.8e10, within="1h", home=home)["cards"].to_list() == [1, 3, 5]
    empty = benchhouse.rank("solve", by="energy", home=home)
    assert (empty.height, empty.schema["value"], empty.schema["flags"]) == (0, pl.Float64, pl.List(pl.String))


def test_connect_is_read_only(house):
    assert benchhouse.connect(house.home.path).sql("FROM results WHERE workload = 'solve'").pl().height == 3
    with pytest.raises(duckdb.Error, match="read-only"), benchhouse.connect(house.home.path) as database:
        database.execute("CREATE TABLE mine AS SELECT 1")


def test_answers_import_no_heavy_library(house):
    program = f"""
import sys, benchhouse
from benchhouse.cli.main import benchhouse as cli
benchhouse.connect({str(house.home.path)!r})
for line in ("rank pricing", "size pricing --items 1 --within 1s", "runs"):
    cli(["--home", {str(house.home.path)!r}, *line.split()], standalone_mode=False)
assert not sys.modules.keys() & {{"dagster", "pandera", "polars", "scipy", "numpy"}}
cli(["--home", {str(house.home.path)!r}, "compare", "A100", "V100"], standalone_mode=False)
assert not sys.modules.keys() & {{"dagster", "pandera"}}
"""
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


def test_a_lucky_result_in_a_large_sweep_does_not_stand_for_its_device(warehouse):
    sweep = [
        {"workload": "scan", "device": A100, "size": size, "value": size, "unit": "GB/s"} for size in range(1, 10_100)
    ]
    again = [row for value in (50_000, 1) for row in results("scan", A100, value, unit="GB/s", size=7)]
    warehouse.ingest(table(sweep), table(again[:1]), table(again[1:]))
    assert ranked(warehouse, "scan") == [(A100, 10_099e9)]
