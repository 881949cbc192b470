"""No name from a file reaches a shell, or makes a path leave --out."""

import json
import shutil

import pytest

# Each makes a file called `reached` if a shell sees it, bare or in either kind of quotes.
SHELL = "a;touch reached;$(touch reached)`touch reached`';touch reached;'\";touch reached;\""


def files_under(folder):
    return {path.relative_to(folder) for path in folder.rglob("*") if path.is_file()}


def test_names_that_a_shell_would_run_are_only_names(gpu):
    shutil.move(gpu.folder / "softmax.mlir", gpu.folder / f"{SHELL}.mlir")
    gpu.edit(f"{SHELL}.mlir", "@softmax", f"@{json.dumps(SHELL)}")
    gpu.write(
        f"{SHELL}.py",
        "import numpy as np\n\ndef softmax(x):\n"
        "    e = np.exp(x.astype(float) - x.max())\n    return e / e.sum()\n",
    )
    gpu.edit("strong.yaml", "softmax.mlir", json.dumps(f"{SHELL}.mlir"))
    reference = json.dumps({"python": f"{SHELL}.py:softmax"})
    gpu.edit("strong.yaml", "reference: softmax", f"reference: {reference}")
    gpu.edit("strong.yaml", "name: ragged", f"name: {json.dumps(SHELL)}")
    case = f"{SHELL}.yaml"
    shutil.move(gpu.folder / "strong.yaml", gpu.folder / case)
    before = files_under(gpu.folder)

    run = gpu(case, "--backend", "both", "--out", "out/report")
    assert run.report["cases"][0]["name"] == SHELL
    gpu("verify", "out/report", "--replay")
    gpu("exec", case, "--out", "out/arrays")
    assert (gpu.folder / "out/arrays" / SHELL / "out.npy").exists()
    assert {path.parts[0] for path in files_under(gpu.folder) - before} == {"out", "cache"}
    assert not list(gpu.folder.rglob("reached"))


@pytest.mark.parametrize("name", ["..", "../left", "a/../../left", "{}/left", "..\\left", ""])
@pytest.mark.parametrize(
    "place", ["name: ragged", "name: out", "version: 1"], ids=["input", "buffer", "case"]
)
def test_a_name_that_is_a_path_is_refused(tool, place, name):
    tool.copy_example("softmax")
    named = f"name: {json.dumps(name.format(tool.folder))}"
    tool.edit("strong.yaml", place, named if place != "version: 1" else f"{place}\n{named}")
    before = files_under(tool.folder)
    for command in ((), ("exec",)):
        error = tool(*command, "strong.yaml", "--out", "deep/out", status=1).err
        assert error.startswith("strong.yaml:")
        assert "name" in error.splitlines()[0]
    assert files_under(tool.folder) == before


def test_names_inside_a_kernel_make_no_file(gpu):
    gpu.edit("softmax.mlir", "@softmax", '@"../../left"')
    gpu.edit("softmax.mlir", "exp %d : tile<128xf32>", 'exp %d : tile<128xf32> loc("../left":1:1)')
    (gpu.folder / "temporary/files").mkdir(parents=True)
    gpu.environment["TMPDIR"] = str(gpu.folder / "temporary/files")
    before = files_under(gpu.folder)
    run = gpu("strong.yaml", "--backend", "both", "--out", "deep/out")
    assert "../left" in {mutant["location"]["file"] for mutant in run.mutants()}
    made = files_under(gpu.folder) - before
    assert {str(path.parent) for path in made} == {"deep/out", "cache/cubins", "cache/verdicts"}
