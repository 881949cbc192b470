"""Files as editors, other systems and NumPy really write them."""

import shutil

import numpy as np
import pytest

FILES = ("weak.yaml", "softmax.mlir")


@pytest.fixture
def softmax(tool):
    tool.copy_example("softmax")
    return tool


def verdicts(run):
    return [
        (m["id"], m["status"], m["location"]["line"], m["location"]["column"], m.get("evidence"))
        for m in run.mutants()
    ]


@pytest.mark.parametrize(
    "respell",
    [
        lambda text: text.replace(b"\n", b"\r\n"),
        lambda text: b"\xef\xbb\xbf" + text,
        lambda text: b"\xef\xbb\xbf" + text.replace(b"\n", b"\r\n").rstrip(),
    ],
    ids=["crlf", "bom", "both-and-no-last-newline"],
)
def test_line_ends_and_a_bom_change_no_verdict(softmax, respell):
    before = verdicts(softmax("weak.yaml", status=2))
    for name in FILES:
        path = softmax.folder / name
        path.write_bytes(respell(path.read_bytes()))
    run = softmax("weak.yaml", status=2)
    assert verdicts(run) == before
    softmax("verify", run.folder)


def test_a_bom_changes_no_error_on_the_first_line(softmax):
    path = softmax.folder / "bad.yaml"
    path.write_bytes(b"versoin: 1\n")
    plain = softmax("bad.yaml", status=1).err
    assert "1 | versoin: 1" in plain
    path.write_bytes(b"\xef\xbb\xbfversoin: 1\n")
    assert softmax("bad.yaml", status=1).err == plain


def test_paths_may_have_accents_and_spaces(softmax):
    before = verdicts(softmax("weak.yaml", status=2))
    folder = softmax.folder / "mes données 核"
    folder.mkdir()
    shutil.move(softmax.folder / "softmax.mlir", folder / "noyau à moi.mlir")
    softmax.edit("weak.yaml", "softmax.mlir", "noyau à moi.mlir")
    shutil.move(softmax.folder / "weak.yaml", folder)
    run = softmax(folder.name, "--out", "résultats ici", "--cache", "où ça", status=2)
    assert verdicts(run) == before
    assert "noyau à moi.mlir:" in run.out
    softmax("verify", run.folder)


@pytest.mark.parametrize("number", ["1.0E-05", "1E-5", "1.e-5", "0.00001", ".1e-4", "+1e-05"])
def test_a_number_may_be_spelt_in_any_usual_way(softmax, number):
    before = softmax("strong.yaml").report
    softmax.edit("strong.yaml", "rtol: 1e-5", f"rtol: {number}")
    assert softmax("strong.yaml").report == before
    assert softmax("strong.yaml", "--tolerance", f"{number},1e-9").mutants() == [
        mutant for case in before["cases"] for mutant in case["mutants"]
    ]


def test_types_may_have_numpys_names(softmax):
    before = softmax("strong.yaml").report
    softmax.edit("strong.yaml", "type: f32", "type: float32")
    softmax.edit("strong.yaml", "type: i32", "type: int32")
    assert softmax("strong.yaml").report == before


@pytest.mark.parametrize("version", [1, 2, 3])
@pytest.mark.parametrize("order", ["C", "F"])
def test_npy_of_any_version_order_and_endianness_gives_the_same_data(tool, version, order):
    values = np.arange(24).reshape(2, 3, 4) * 3 + 250
    codes = [ending + kind for ending in "<>" for kind in ("f2", "f4", "f8", "i2", "u4", "i8")]
    for index, code in enumerate(codes):
        with (tool.folder / f"{index}.npy").open("wb") as file:
            np.lib.format.write_array(file, values.astype(code, order=order), (version, 0))
    tool.write("idle.mlir", "module @m { entry @idle(%x: tile<ptr<f32>>) { return } }")
    tool.write(
        "idle.yaml",
        "version: 1\nkernel: idle.mlir\ngrid: [1]\n"
        "args: [{name: x, type: f32, shape: [2, 3, 4], role: inout}]\ninputs:\n"
        + "".join(
            f"- {{name: n{index}, data: {{x: {{npy: {index}.npy}}}}, expect: {{stdout: ''}}}}\n"
            for index in range(len(codes))
        ),
    )
    tool("exec", "idle.yaml", "--out", "got")
    for index in range(len(codes)):
        np.testing.assert_array_equal(np.load(tool.folder / f"got/n{index}/x.npy"), values)


@pytest.mark.parametrize(
    ("element", "code", "data"),
    [("bf16", "<V2", "c03f00c0"), ("f8E4M3FN", "<V1", "3cc0"), ("f8E5M2", "<f1", "3ec0")],
)
def test_npy_of_the_narrow_floats_of_ml_dtypes_is_read_as_bits(tool, element, code, data):
    with (tool.folder / "x.npy").open("wb") as file:
        header = {"descr": code, "fortran_order": False, "shape": (2,)}
        np.lib.format.write_array_header_1_0(file, header)
        file.write(bytes.fromhex(data))
    tool.write("idle.mlir", f"module @m {{ entry @idle(%x: tile<ptr<{element}>>) {{ return }} }}")
    tool.write(
        "idle.yaml",
        "version: 1\nkernel: idle.mlir\ngrid: [1]\n"
        f"args: [{{name: x, type: {element}, shape: [2], role: inout}}]\n"
        "inputs: [{name: saved, data: {x: {npy: x.npy}}, expect: {stdout: ''}}]\n",
    )
    tool("exec", "idle.yaml", "--out", "got")
    assert np.load(tool.folder / "got/saved/x.npy").tolist() == [1.5, -2]


@pytest.mark.parametrize(
    ("right", "wrong", "line"),
    [
        ("tolerance", "tolerence", 5),
        ("rtol", "rtoll", 5),
        ("role", "roel", 9),
        ("uniform", "unifrom", 14),
    ],
)
def test_a_misspelt_word_gets_its_line_and_the_right_one(softmax, right, wrong, line):
    softmax.edit("strong.yaml", f"{right}:", f"{wrong}:")
    error = softmax("strong.yaml", status=1).err
    assert error.startswith(f"strong.yaml:{line}:")
    assert f"did you mean '{right}'?" in error


def test_args_that_do_not_match_the_entry_show_both_lists(softmax):
    softmax.edit("strong.yaml", "{name: out, type: f32", "{name: out, type: f16")
    error = softmax("strong.yaml", status=1).err
    assert "from parameter 2 on" in error
    assert "the case gives:  (x: ptr<f32>, out: ptr<f16>, n: i32)" in error
    assert "the entry takes: (ptr<f32>, ptr<f32>, i32)" in error
