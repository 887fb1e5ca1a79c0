"""Formats from other packages, installed as pip would leave them: a module beside its dist-info folder."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from benchhouse.pipeline.readers import parse
from benchhouse.pipeline.readers.plug_ins import load_plug_ins
from tests.readers.examples import EXAMPLES
from tests.readers.support import Read

PAGE = (Path(__file__).parents[2] / "docs/formats/plug-ins.md").read_text(encoding="utf-8")
EXAMPLE = re.search(r"```python\n(.*?)```", PAGE, re.DOTALL)[1]
LOG = re.search(r"```text\n(.*?)```", PAGE, re.DOTALL)[1]
IMPORTS = "from benchhouse.formats import *\n"
MISTAKES = {
    "no_import": ("import a_missing_module", "ModuleNotFoundError"),
    "exits": ("raise SystemExit(3)", "SystemExit"),
    "wrong_type": ("FORMAT = print", "not a benchhouse.formats.Format"),
    "taken": (IMPORTS + "FORMAT = Format('hpl', lambda d: True, list)", "another format has the name 'hpl'"),
    "crashes": (IMPORTS + "FORMAT = Format('x', lambda d: 1 / 0, list)", "ZeroDivisionError"),
}


def install(folder, name, source):
    (folder / f"{name}.py").write_text(source)
    (info := folder / f"{name}-1.2.dist-info").mkdir()
    (info / "METADATA").write_text(f"Metadata-Version: 2.1\nName: {name}\nVersion: 1.2\n")
    (info / "entry_points.txt").write_text(f"[benchhouse.formats]\n{name} = {name}:FORMAT\n")


@pytest.fixture
def plugged_in(tmp_path, monkeypatch):
    def plug_in(**sources):
        for name, source in sources.items():
            install(tmp_path, name, source)
            monkeypatch.delitem(sys.modules, name, raising=False)
        monkeypatch.syspath_prepend(tmp_path)
        found = load_plug_ins({format.name for format in parse.FORMATS})
        monkeypatch.setattr(parse, "FORMATS", (*parse.FORMATS, *found.formats))
        return found

    return plug_in


def test_the_documented_plug_in_reads_its_file_and_its_part_of_a_log(plugged_in):
    assert plugged_in(pricer=EXAMPLE).errors == []
    assert load_plug_ins(()).versions == {"pricer = pricer:FORMAT": "pricer 1.2"}
    read = Read(LOG)
    assert (read.format, read.values, read.results[0].run.host) == ("pricer", [12.5, 48.1], "node7")
    assert Read(EXAMPLES["hpl"] + LOG).values == [1000.1, 12.5, 48.1]


def test_each_mistake_is_reported_by_name_and_stops_nothing_else(plugged_in):
    found = plugged_in(pricer=EXAMPLE, **{name: source for name, (source, _) in MISTAKES.items()})
    assert {error["name"]: MISTAKES[error["name"]][1] in error["message"] for error in found.errors} == dict.fromkeys(
        MISTAKES, True
    )
    assert (Read(LOG).format, Read(EXAMPLES["hpl"]).values) == ("pricer", [1000.1])


def test_a_crash_on_some_files_is_reported_and_costs_no_other_format(plugged_in):
    found = plugged_in(picky=IMPORTS + "FORMAT = Format('picky', lambda d: '0' in d.text and 1 / 0, list)")
    assert Read(EXAMPLES["hpl"]).values == [1000.1]
    assert "The plug-in picky could not look at it (ZeroDivisionError" in Read("0 1 2\n").reason
    assert [error["name"] for error in found.errors] == ["picky"]


@pytest.mark.parametrize("mistake", ["1 / 0", "row[3]", "None"])
def test_a_mistake_in_reading_costs_only_that_file(plugged_in, mistake):
    plugged_in(pricer=EXAMPLE.replace("number(row[3])", mistake))
    read = Read(LOG)
    assert (read.status, read.reason.startswith("the plug-in pricer failed")) == ("rejected", True)


@pytest.mark.slow
def test_the_commands_list_and_load_a_plug_in(tmp_path):
    install(tmp_path, "pricer", EXAMPLE)
    install(tmp_path, "broken", "import a_missing_module")
    (tmp_path / "run.log").write_text(LOG)

    def benchhouse(*arguments):
        command = [sys.executable, "-m", "benchhouse", "--home", tmp_path / "home", *arguments]
        environment = os.environ | {"PYTHONPATH": str(tmp_path)}
        return subprocess.run(command, env=environment, capture_output=True, text=True).stdout

    listing = benchhouse("formats")
    assert "from pricer 1.2" in listing and "Plug-in broken:" in listing
    benchhouse("ingest", tmp_path / "run.log")
    rows = benchhouse("sql", "SELECT source_value FROM results ORDER BY 1", "--format", "json")
    assert json.loads(rows) == [{"source_value": 12.5}, {"source_value": 48.1}]
