"""[tool.tileref] in pyproject.toml. The reading of it is tested in this process."""

import importlib
from argparse import Namespace
from types import SimpleNamespace

import pytest
from project import ROOT

USAGE_ERROR = 4
HEAD = '[tool.other]\nbudget = "budget"\n\n# budget\n[tool.tileref]\n'  # five lines


@pytest.fixture
def settings(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "python")
    return importlib.import_module("tileref.settings")


@pytest.fixture
def read(settings, tmp_path):
    plugin = importlib.import_module("tileref.plugin")
    plugin.pytest_addoption(pytest.Parser(_ispytest=True))

    def read(text, given=()):
        path = tmp_path / "pyproject.toml"
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return settings.read(settings.Document(path), plugin.OPTIONS, given)

    return read


def test_each_kind_of_option_becomes_its_words(read, tmp_path):
    text = 'budget = 2.5\njobs = 3\npin = ["nan", "rounding"]\nmin-score = 90\nout = "a b"\n'
    text += 'baseline = "/b.json"\nsince = "main"\nno-cache = true\ninterpret = false\n'
    assert [word.removeprefix("--tileref-") for word in read(HEAD + text).words] == [
        *("budget=2.5", "jobs=3", "pin=nan", "pin=rounding", "min-score=90"),
        *(f"out={tmp_path}/a b", "baseline=/b.json", "since=main", "no-cache"),
    ]


def test_the_command_line_wins(read):
    text = HEAD + 'budget = 1\nmutator = ["a"]\nno-cache = true\nmutate = true\njobs = 2\n'
    assert read(text, {"budget", "mutator", "cache", "interpret"}).words == ["--tileref-jobs=2"]


def test_a_waiver_knows_its_line_with_crlf_and_a_byte_order_mark(read):
    text = HEAD + 'waivers = [\n# "k/a/1 one",\n"k/a/1 one",\n"k/* \\"two\\"",\n]\n'
    waivers = read(b"\xef\xbb\xbf" + text.replace("\n", "\r\n").encode()).waivers
    assert [(each.text, each.line) for each in waivers] == [("k/a/1 one", 8), ('k/* "two"', 9)]


def test_a_clause_of_a_contract_knows_its_own_line(read):
    text = HEAD + 'kernels.j.require = ["n > é"]\nkernels.k.require = [\n"n > é",\n"\\u006e",\n]\n'
    clauses = read(b"\xef\xbb\xbf" + text.replace("\n", "\r\n").encode()).clauses
    found = [(each.kernel, each.text, each.line) for each in clauses]
    assert found == [("j", "n > é", 6), ("k", "n > é", 8), ("k", "n", 7)]


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        (HEAD + "budgte = 1", 6, "is not a setting of [tool.tileref]; did you mean 'budget'?"),
        (HEAD + "min_score = 1", 6, "did you mean 'min-score'?"),
        (HEAD + "tileref_waivers = []", 6, "did you mean 'waivers'?"),
        (HEAD + '\nbudget = "300"', 7, "'budget' must be a number, not \"300\""),
        (HEAD + "budget = true", 6, "must be a number, not true"),
        (HEAD + "budget = nan", 6, "must not be negative"),
        (HEAD + "jobs = 1.5", 6, "must be a whole number"),
        (HEAD + "work-limit = 1e30", 6, "must be a whole number from 0 to 1e18"),
        (HEAD + 'work-limit = "none"', 6, "must be a whole number from 0 to 1e18, not 'none'"),
        (HEAD + "mutate = 1", 6, "must be true or false"),
        (HEAD + 'mutator = "a"', 6, 'must be a list, not "a"; write ["a"]'),
        (HEAD + 'pin = ["NaN"]', 6, "did you mean 'nan'?"),
        (HEAD + "waivers = [{id = 1}]", 6, "must be a string, not a table"),
        (HEAD + "kernels = 1", 6, "'kernels' must be a table, not 1"),
        (HEAD + "[tool.tileref.kernels]\nk = []", 7, "'k' must be a table, not a list"),
        (HEAD + "[tool.tileref.kernels.k]\nrequires = []", 7, "did you mean 'require'?"),
        (HEAD + "[tool.tileref.kernels.file.k]", 6, 'write kernels."file.k"'),
        (HEAD + 'kernels.j.require = []\nkernels.k.require = "n"', 7, 'write ["n"]'),
        (HEAD + "kernels.k.readonly = [1]", 6, "'readonly' must be a string, not 1"),
        (HEAD + "jobs = 1\nout = reports", 7, "this is not TOML"),
        (HEAD + 'pin = ["nan"\n', 6, "this is not TOML"),
        (HEAD.encode() + b'out = "\xe9"', 6, "this is not UTF-8"),
        ('# jobs\n[tool]\ntileref."jobs" = ""', 3, "must be a whole number"),
        ("# tileref\n[tool]\ntileref = 1", 3, "must be a table"),
    ],
)
def test_a_mistake_is_named_with_its_line(read, tmp_path, text, line, cause):
    with pytest.raises(pytest.UsageError) as caught:
        read(text, {"budget"})
    assert str(caught.value).startswith(f"{tmp_path}/pyproject.toml:{line}: ")
    assert cause in str(caught.value)


@pytest.mark.parametrize(
    ("folder", "named", "root", "found"),
    [
        ("top/tests", [], "top/tests", "top"),
        (".", ["top/tests/test_it.py::test"], "ci", "top"),
        ("ci", [], "top", "top"),
        ("top", ["part"], "top", "top/part"),
        ("top", ["part", "tests"], "top", "top"),
        ("top/bare", [], "top", "top"),
        ("top/bare", [], "top/bare", None),
    ],
)
def test_the_file_is_found_as_the_root_is(settings, tmp_path, folder, named, root, found):
    files = {"top": "[tool.tileref]", "top/part": "[tool.tileref]", "top/bare": "[project]"}
    for name in [*files, "top/tests", "ci"]:
        (tmp_path / name).mkdir()
    for name, text in files.items():
        (tmp_path / name / "pyproject.toml").write_text(text)
    (tmp_path / "top/tests/test_it.py").touch()
    config = SimpleNamespace(
        invocation_params=SimpleNamespace(dir=tmp_path / folder),
        known_args_namespace=Namespace(file_or_dir=named),
        rootpath=tmp_path / root,
    )
    document = settings.find_document(config)
    assert (document and document.path.parent) == (found and tmp_path / found)


def test_workers_have_the_settings_though_the_file_changes(project):
    project.write(
        "pyproject.toml",
        """
        [tool.tileref]
        mutate = true
        pin = ["subnormal"]
        mutator = ["ftz-toggled"]
        waivers = ["double/ftz-*/* fine"]
        """,
    )
    project.tests(
        """
        def test_blind():
            open("pyproject.toml", "w").write("=")
            run(np.ones(16, np.float32), np.ones(16, np.float32))
        """
    )
    run = project.pytest("--tileref-jobs=1")
    assert run.code == 0 and run.statuses() == {"waived"}


def test_only_an_option_on_the_command_line_has_the_file_read(project):
    project.write("pyproject.toml", '[tool.tileref]\nmutate = true\nshard = "1"')
    project.write(
        "test_it.py", 'import sys\ndef test_it(): assert "tileref.settings" not in sys.modules'
    )
    assert project.pytest().code == 0
    run = project.mutate()
    assert run.code == USAGE_ERROR and "pyproject.toml:3: shard: it takes K/N" in run.text
