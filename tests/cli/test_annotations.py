"""annotations.txt, as GitHub's runner reads it."""

import json
import re

import github
import hostile


def annotations(run):
    text = (run.folder / "annotations.txt").read_bytes().decode()
    found = github.commands(text)
    assert len(found) == len(text.splitlines())
    return found


def survivors(run):
    return [mutant for mutant in run.mutants() if mutant["status"] == "survived"]


def merged(tool, changes, status=2):
    """A run with a copy of one survivor for each change to its fields."""
    tool.copy_example("softmax")
    words = ("--mutator", "softmax-no-max-subtract", "--shard", "0/1", "--out", "shard")
    shard = json.loads((tool("weak.yaml", *words, status=2).folder / "shard.json").read_text())
    (case,) = shard["cases"]
    (survivor,) = case["mutants"]
    case["mutants"] = [
        survivor | {"ordinal": i, "id": f"weak/{i}"} | change for i, change in enumerate(changes)
    ]
    case["mutant_total"] = len(changes)
    tool.write("shard/shard.json", json.dumps(shard))
    return tool("merge", "shard", "--out", "merged", status=status)


def at(line, file="softmax.mlir"):
    return {"place": {"file": file, "line": line, "column": 1}}


def test_each_survivor_is_on_its_line_with_its_path_from_the_root(tool):
    tool.write(".git", "gitdir: elsewhere")
    tool.folder /= "a, b::c 100%0A"
    tool.copy_example("softmax")
    run = tool("weak.yaml", status=2)
    by_line = {int(each.properties["line"]): each for each in annotations(run)}
    assert len(by_line) == len(annotations(run)) < len(survivors(run))
    for mutant in survivors(run):
        found = by_line[mutant["location"]["line"]]
        assert (found.name, found.properties["file"]) == ("warning", "a, b::c 100%0A/softmax.mlir")
        assert f"{mutant['advice']} [{mutant['id']}]" in found.message


def test_a_clean_run_has_none_and_old_survivors_are_notices(tool):
    tool.copy_example("softmax")
    assert annotations(tool("strong.yaml")) == []
    tool("weak.yaml", "--out", "old", status=2)
    assert {each.name for each in annotations(tool("weak.yaml", "--baseline", "old"))} == {"notice"}


def test_a_rejected_original_is_an_error(tool):
    tool.copy_example("softmax")
    tool.edit("weak.yaml", "reference: softmax", "reference: relu")
    (found,) = annotations(tool("weak.yaml", status=4))
    assert (found.name, found.properties["file"]) == ("error", "weak.yaml")
    assert "the original fails on input" in found.message


def test_users_text_stays_text(tool):
    text = f"{hostile.MARKUP} 5%0A%25 ##[error]a\n::error::b\r::error::c \x1b[2J\u2028"
    (found,) = annotations(merged(tool, [{"description": text}]))
    assert found.message.startswith(f"{hostile.MARKUP} 5%0A%25 ##[error]a")
    assert "::error::c" in found.message and not re.search(r"[\x00-\x1f]", found.message)


def test_the_ten_most_serious_lines_are_kept_and_the_rest_counted(tool):
    generic = [at(line) | {"mutator": "result-narrowed"} for line in range(1, 13)]
    run = merged(tool, [*generic, at(13), at(13), at(14) | {"disagrees": True}], status=5)
    *kept, rest = annotations(run)
    expected = [("error", "14"), *(("warning", str(line)) for line in (13, *range(1, 10)))]
    assert [(each.name, each.properties["line"]) for each in kept] == expected
    assert rest.name == "notice" and "no room for 3 more" in rest.message


def test_a_crowded_line_outside_the_repository_fits_in_one_message(tool):
    crowd = [at(7, "/usr/lib/" + "k/" * 1000 + "k.py") | {"description": "é" + "x" * 5000}] * 8
    (found,) = annotations(merged(tool, crowd))
    assert "file" not in found.properties and found.message.startswith("/usr/lib/k/")
    assert len(found.message) <= 4096 and found.message.endswith("\nand 3 more on this line")
