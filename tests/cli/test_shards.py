"""--shard and merge."""

import pytest


def run_shards(tool, *cases):
    tool.copy_example("softmax")
    return [tool(*cases, "--shard", f"{k}/3", "--out", f"s{k}", status=None) for k in range(3)]


@pytest.mark.parametrize(
    "cases", [("weak.yaml",), ("weak.yaml", "relu", "pack_roundtrip", "matmul", "strong.yaml")]
)
def test_three_merged_shards_give_the_report_of_one_run(tool, cases):
    shards = run_shards(tool, *cases)
    whole = tool(*cases, "--out", "whole", "--no-cache", status=2)
    merged = tool("merge", "s2", "s0", "s1", "--out", "merged", status=2)
    names = ("report.json", "junit.xml", "report.sarif", "mutation.json", "summary.md")
    for name in (*names, "annotations.txt"):
        assert (merged.folder / name).read_bytes() == (whole.folder / name).read_bytes()
    assert sum(len(shard.mutants()) for shard in shards) == len(whole.mutants())
    assert all(shard.mutants() and not shard.report["certified"] for shard in shards)
    for folder in ("s0", "s2", "merged"):
        tool("verify", folder)


def test_clean_shards_merge_into_a_certificate(tool):
    assert [shard.status for shard in run_shards(tool, "strong.yaml")] == [0, 0, 0]
    assert tool("merge", "s0", "s1", "s2", "--out", "merged").report["certified"]


def test_a_stale_waiver_is_merged_once(tool):
    tool.copy_example("softmax")
    text = (tool.folder / "strong.yaml").read_text()
    tool.write(
        "stale.yaml", text + "waivers: [{mutant: stale/store-dropped/000000, reason: gone}]\n"
    )
    run_shards(tool, "stale.yaml")
    merged = tool("merge", "s0", "s1", "s2", "--out", "merged", status=2)
    assert len(merged.report["cases"][0]["stale_waivers"]) == 1


def test_shards_whose_references_gave_different_answers_are_not_merged(tool):
    tool.copy_example("softmax")
    tool.write(
        "mine.py",
        "import os\nimport numpy as np\n\n"
        "def softmax(x):\n    e = np.exp(x.astype(float) - x.max())\n"
        "    return float(os.environ['FACTOR']) * e / e.sum()\n",
    )
    tool.edit("strong.yaml", "reference: softmax", 'reference: {python: "mine.py:softmax"}')
    for k, factor in enumerate(["1", "1.000001"]):
        tool.environment["FACTOR"] = factor
        tool("strong.yaml", "--shard", f"{k}/2", "--out", f"s{k}")
    assert "other inputs or answers" in tool("merge", "s0", "s1", "--out", "merged", status=1).err


@pytest.mark.parametrize(
    ("other", "complaint"),
    [
        (None, "shard 1/3 is missing"),
        (("strong.yaml", "--shard", "0/3"), "shard 0/3 is repeated"),
        (("weak.yaml", "--shard", "1/3"), "different runs"),
        (("strong.yaml", "--shard", "1/4"), "different runs"),
        (("strong.yaml", "--shard", "1/3", "--tolerance", "1,1"), "different runs"),
        (("strong.yaml",), "not the report of a run with --shard"),
    ],
)
def test_a_refused_merge_writes_nothing(tool, other, complaint):
    run_shards(tool, "strong.yaml")
    if other:
        tool(*other, "--out", "s1", status=None)
    folders = ["s0", "s1", "s2"] if other else ["s0", "s2"]
    run = tool("merge", *folders, "--out", "merged", status=1)
    assert complaint in run.err
    assert not run.folder.exists()
