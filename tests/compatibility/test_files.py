"""Today's program takes the cases, reports, shards and cache of release 0.1."""

import json

from harness import BUILD
from stored import statuses

CACHED = ("cases/clamp.yaml", "--backend", "cuda", "--mutator", "compare-negated")


def old_report(old):
    return json.loads((old.folder / "run/report.json").read_text())


def lost_fields(then, now, path=""):
    """The fields of `then` that `now` lacks, or gives another type."""
    if isinstance(then, dict) and isinstance(now, dict):
        return [lost for k in then for lost in lost_fields(then[k], now.get(k, ...), f"{path}.{k}")]
    if isinstance(then, list) and isinstance(now, list):
        return [lost for pair in zip(then, now, strict=False) for lost in lost_fields(*pair, path)]
    return [] if type(then) is type(now) else [path]


def test_cases_keep_their_ids_verdicts_and_report_fields(old):
    then, now = old_report(old), old("cases", status=2).report
    assert statuses(now) == statuses(then)
    assert lost_fields(then, now) == []
    assert not any(case.get("stale_waivers") for case in now["cases"])


def test_a_saved_case_with_waivers_is_still_certified(old):
    report = old("cases/scale.yaml").report
    assert report["certified"]
    assert report["summary"]["waived"] == 6


def test_a_report_still_serves_as_a_baseline(old):
    survivors = [id for id, status in statuses(old_report(old)).items() if status == "survived"]
    against = old("cases", "--baseline", "run/report.json").report["against_baseline"]
    assert len(survivors) == 3
    assert against == {"new": [], "fixed": [], "still_there": survivors}


def test_a_receipt_is_still_verified(old):
    out = old("verify", "run", "--replay").out
    assert "another build, of release 0.1.0" in out
    assert "42 mutants in 2 cases, 28 kills replayed" in out
    assert not any(f"could not check {what}" in out for what in ("inputs", "proofs", "kills"))


def test_a_receipt_still_notices_a_changed_kernel(old):
    old.edit("cases/clamp.mlir", "less_than", "greater_than")
    assert "clamp.mlir is not the file that was judged" in old("verify", "run", status=2).out


def test_shards_still_merge_into_the_whole_run(old):
    merged = old("merge", "shard-0", "shard-1", "--out", "merged", status=2).report
    assert statuses(merged) == statuses({"cases": old_report(old)["cases"][:1]})
    assert "another build, of release 0.1.0" in old("verify", "merged").out


def test_a_merged_report_names_the_release_that_judged(old):
    for shard in ("shard-0", "shard-1"):
        old.edit(f"{shard}/shard.json", '"0.1.0"', '"0.0.9"')
    merged = old("merge", "shard-0", "shard-1", "--out", "merged", status=2)
    assert merged.report["release"] == "0.0.9"
    assert json.loads((merged.folder / "receipt.json").read_text())["tool"]["version"] == "0.0.9"


def test_shards_of_two_releases_are_not_merged(old):
    old.edit("shard-1/shard.json", '"0.1.0"', '"0.0.9"')
    refusal = old("merge", "shard-0", "shard-1", "--out", "merged", status=1).err
    assert "releases (0.0.9 and 0.1.0) differ" in refusal


def test_a_cache_gives_the_same_verdicts_and_still_saves_compiling(old):
    old.environment["TILEREF_TILEIRAS"] = str(BUILD / "doubles/tileiras")
    old.environment["TILEREF_LIBCUDA"] = str(BUILD / "doubles/libcuda.so")
    old.environment["DOUBLE_RELEASE"] = "4"  # the one that filled the cache
    kept = {path.name for path in (old.folder / "cache/cubins").iterdir()}
    fresh = old(*CACHED, "--cache", "empty", status=None).report
    assert fresh["summary"]["killed"] == 1
    assert old(*CACHED, "--cache", "cache", status=None).report == fresh
    # One entry names the compiler. The others are cubins, of which at least the original's serves.
    assert len(kept & {path.name for path in (old.folder / "empty/cubins").iterdir()}) >= 2
