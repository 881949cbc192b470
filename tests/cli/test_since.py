"""--since and --mutant pick among a run's mutants, and change no verdict."""

import shutil

import pytest
from harness import Tool, commit_all, git

EXP, DIVISION = 20, 28  # lines of softmax.mlir


@pytest.fixture
def repository(tool):
    tool.copy_example("softmax")
    tool.write(".gitignore", "cache\nreports\n")
    commit_all(tool.folder)
    return tool


def touch(tool, text, name="softmax.mlir"):
    tool.edit(name, text, text.replace(" ", "  ", 1))


def lines(tool, case="weak.yaml", since="HEAD"):
    run = tool(case, "--since", since, status=None)
    assert run.status in (0, 2) and run.report["narrowed"] and not run.report["certified"]
    return {mutant["location"]["line"] for mutant in run.mutants()}


def verdicts(mutants):
    return [(m["id"], m["status"], m["reason"]) for m in mutants]


def test_with_no_changed_line_the_run_says_so_and_passes(repository):
    repository.edit("softmax.mlir", "    %e = exp", "\n    // a note\n    %e = exp")
    run = repository("weak.yaml", "--since", "HEAD")
    assert "no mutant lies on a line that has changed" in run.out and run.mutants() == []
    assert [each["name"] for each in run.report["left_out"]] == ["weak"]
    repository("verify", "reports/latest")


def test_committed_staged_and_unstaged_changes_all_count(repository):
    whole = repository("weak.yaml", status=2).mutants()
    touch(repository, "exp %d")
    assert lines(repository) == {EXP}
    git(repository.folder, "add", "-A")
    touch(repository, "divf %e")
    assert lines(repository) == {EXP, DIVISION}
    git(repository.folder, "commit", "-qm", "second")
    assert lines(repository) == {DIVISION}
    run = repository("weak.yaml", "--since", ":/all", status=2)
    wanted = [m for m in whole if m["location"]["line"] in (EXP, DIVISION)]
    assert verdicts(run.mutants()) == verdicts(wanted)
    listed = repository("list", "weak.yaml", "--since", "HEAD~").out
    assert listed.split() == [m["id"] for m in wanted]
    repository("verify", "reports/latest")


def test_only_a_changed_grid_picks_the_mutants_of_the_launch(repository):
    repository.edit("weak.yaml", "grid: [1]", "grid: [2]")
    whole = repository("list", "weak.yaml").out.split()
    picked = repository("list", "weak.yaml", "--since", "HEAD").out.split()
    assert picked == [name for name in whole if "/grid-" in name] != []
    commit_all(repository.folder)
    repository.edit("weak.yaml", "rtol: 1e-2", "rtol: 1e-3")
    assert repository("list", "weak.yaml", "--since", "HEAD").out == ""


def test_an_untracked_file_is_all_new_and_an_ignored_one_is_named(repository):
    for folder in ("new", "reports"):
        (repository.folder / folder).mkdir()
        for name in ("weak.yaml", "softmax.mlir"):
            shutil.copy(repository.folder / name, repository.folder / folder)
    whole = repository("list", "new/weak.yaml").out
    assert repository("list", "new/weak.yaml", "--since", "HEAD").out == whole
    assert "ignored" in repository("reports/weak.yaml", "--since", "HEAD").out


@pytest.mark.parametrize("is_staged", [False, True])
def test_a_renamed_file_keeps_its_lines(repository, is_staged):
    name = "dossier é/soft max.mlir"
    (repository.folder / "dossier é").mkdir()
    (repository.folder / "softmax.mlir").rename(repository.folder / name)
    repository.edit("weak.yaml", "softmax.mlir", name)
    touch(repository, "exp %d", name)
    if is_staged:
        git(repository.folder, "add", "-A")
    assert lines(repository) == {EXP}
    commit_all(repository.folder)
    touch(repository, "divf %e", name)
    assert lines(repository) == {DIVISION}


def test_ends_of_lines_and_a_byte_order_mark_change_no_line(repository):
    touch(repository, "exp %d")
    path = repository.folder / "softmax.mlir"
    path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b"\r\n"))
    assert lines(repository) == {EXP}


def test_a_statement_changes_with_any_of_its_lines(repository):
    repository.edit("softmax.mlir", "exp %d :", "exp %d\n  // why\n  :")
    repository.edit("softmax.mlir", "    return", "    %idle = iota : tile<2xi32>\n    return")
    commit_all(repository.folder)
    repository.edit("softmax.mlir", "    %idle = iota : tile<2xi32>\n", "")
    assert lines(repository) == set()
    repository.edit("softmax.mlir", "  // why\n", "")
    assert lines(repository) == {EXP}
    git(repository.folder, "checkout", "-q", ".")
    repository.edit("softmax.mlir", "\n  : tile", "\n : tile")
    assert lines(repository) == {EXP}


def test_a_subfolder_of_a_worktree_will_do(repository, tmp_path_factory):
    tree = tmp_path_factory.mktemp("other") / "tree"
    git(repository.folder, "worktree", "add", "-q", str(tree))
    (tree / "sub").mkdir()
    touch(repository, "divf %e")
    tool = Tool(tree / "sub")
    touch(tool, "exp %d", "../softmax.mlir")
    assert lines(tool, "../weak.yaml") == {EXP}


def test_the_users_settings_for_git_change_nothing(repository):
    repository.write(".gitattributes", "*.mlir diff=odd\n*.yaml -diff\n")
    settings = {"diff.external": "false", "diff.odd.textconv": "tac", "diff.noprefix": "true"}
    settings |= {"color.ui": "always", "diff.relative": "true", "core.abbrev": "4"}
    settings |= {"status.showUntrackedFiles": "no", "diff.renames": "copies"}
    for name, value in settings.items():
        git(repository.folder, "config", name, value)
    repository.environment |= {"GIT_TRACE": "1", "GIT_EXTERNAL_DIFF": "false"}
    touch(repository, "exp %d")
    assert lines(repository) == {EXP}


@pytest.mark.parametrize("revision", ["nope", "--all", "HEAD:weak.yaml", "^HEAD", "HEAD..HEAD"])
def test_only_a_commit_is_a_revision(repository, revision):
    run = repository("weak.yaml", f"--since={revision}", status=1)
    assert "--since: " in run.err and f"has no commit '{revision}'" in run.err


def test_it_needs_a_repository(tool):
    tool.environment["GIT_CEILING_DIRECTORIES"] = str(tool.folder.parent)
    assert "must be in a git repository" in tool("relu", "--since", "HEAD", status=1).err


def test_bytecode_follows_the_lines_of_its_source_and_their_calls(tool):
    tool.copy_example("cutile")
    commit_all(tool.folder)
    whole = tool("bias_gelu.yaml", status=None).mutants()

    def picked():
        return tool("list", "bias_gelu.yaml", "--since", "HEAD").out.split()

    def through(line):
        places = {m["id"]: [m["location"], *m.get("called_from", [])] for m in whole}
        here = {"file": "elementwise.py", "line": line}.items()
        return [name for name in places if any(here <= each.items() for each in places[name])]

    touch(tool, "x * x * x", "elementwise.py")
    assert picked() == through(19) != []
    git(tool.folder, "checkout", "-q", ".")
    touch(tool, "0.5 * x", "elementwise.py")
    assert picked() == through(23) and set(through(19)) < set(picked())


def test_bytecode_with_no_source_changes_as_a_whole(tool):
    tool.copy_example("cutile")
    (tool.folder / "elementwise.py").unlink()
    kernel = tool.folder / "saxpy.tileirbc"
    commit_all(tool.folder)
    assert tool("list", "saxpy.yaml", "--since", "HEAD").out == ""
    tool("convert", kernel, "-o", kernel, "--bytecode-version", "13.1")
    whole = tool("saxpy.yaml", status=None).mutants()
    of_kernel = [m for m in whole if m["location"]["file"] != "saxpy.yaml"]
    picked = tool("list", "saxpy.yaml", "--since", "HEAD").out.split()
    assert picked == [mutant["id"] for mutant in of_kernel] != []


def test_shards_of_other_changes_are_not_merged(repository):
    touch(repository, "exp %d")
    commit_all(repository.folder)
    touch(repository, "divf %e")
    for name, since, shard in [("a", "HEAD", 0), ("b", "HEAD", 1), ("c", "HEAD~", 1)]:
        words = ("--since", since, "--shard", f"{shard}/2", "--out", name)
        repository("weak.yaml", *words, status=None)
    merged = repository("merge", "a", "b", "--out", "merged", status=None)
    assert merged.report == repository("weak.yaml", "--since", "HEAD", status=None).report
    repository("verify", "merged")
    assert "different runs" in repository("merge", "a", "c", "--out", "merged", status=1).err


def test_one_mutant_gets_the_verdict_of_the_whole_run(tool):
    by_status = {mutant["status"]: mutant for mutant in tool("matmul").mutants()}
    assert {"killed", "duplicate"} <= set(by_status)
    for mutant in by_status.values():
        assert verdicts(tool("matmul", "--mutant", mutant["id"]).mutants()) == verdicts([mutant])
        tool("verify", "reports/latest")
