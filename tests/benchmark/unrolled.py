"""How time and memory grow with the trips of a loop that a front end has unrolled."""

from argparse import Namespace
from functools import partial
from pathlib import Path

from programs import certify
from rounds import play, print_table, ratios, spread

GROWTH = 10

# One tap of a filter, as cuTile Python writes `total += ct.gather(x, lanes + t) * ct.gather(w, t)`.
TAP = """
%t{0} = constant <i32: {0}> : !ints loc(#index)
%i{0} = addi %lanes, %t{0} : !ints loc(#index)
%in{0} = cmpi less_than %i{0}, %ends, unsigned : !ints -> tile<32xi1> loc(#x)
%px{0} = offset %xs, %i{0} : !pointers, !ints -> !pointers loc(#x)
%x{0}, %rx{0} = load_ptr_tko weak %px{0}, %in{0}, %sum0 : !pointers, tile<32xi1>, !floats
    -> !floats, token loc(#x)
%pw{0} = offset %ws, %t{0} : !pointers, !ints -> !pointers loc(#w)
%w{0}, %rw{0} = load_ptr_tko weak %pw{0} : !pointers -> !floats, token loc(#w)
%sum{1} = fma %x{0}, %w{0}, %sum{0} : !floats loc(#sum)
"""
KERNEL = """
!ints = tile<32xi32>
!floats = tile<32xf32>
!pointers = tile<32xptr<f32>>
cuda_tile.module @m {{ entry @fir(%x: tile<ptr<f32>>, %w: tile<ptr<f32>>, %out: tile<ptr<f32>>) {{
{pointers}
%lanes = iota : !ints loc(#start)
%ends = constant <i32: {taps}> : !ints loc(#start)
%sum0 = constant <f32: 0.0> : !floats loc(#start)
{body}
%to = offset %outs, %lanes : !pointers, !ints -> !pointers loc(#end)
%done = store_ptr_tko weak %to, %sum{taps} : !pointers, !floats -> token loc(#end)
return
}} loc(#start) }}
#file = #cuda_tile.di_file<"fir.py" in "">
#unit = #cuda_tile.di_compile_unit<file = #file>
#fir = #cuda_tile.di_subprogram<file = #file, line = 1, name = "fir", linkageName = "fir",
    compileUnit = #unit, scopeLine = 1>
"""
POINTERS = """
%{0}_one = reshape %{0} : tile<ptr<f32>> -> tile<1xptr<f32>> loc(#start)
%{0}s = broadcast %{0}_one : tile<1xptr<f32>> -> !pointers loc(#start)
"""
PLACES = {"start": "2:4", "sum": "4:8", "x": "4:17", "index": "4:30", "w": "4:43", "end": "5:4"}
CASE = """
version: 1
kernel: fir.mlir
grid: [1]
args:
  - {{name: x, type: f32, shape: [{taps}]}}
  - {{name: w, type: f32, shape: [{taps}]}}
  - {{name: out, type: f32, shape: [32], role: out}}
inputs:
  - name: ones
    data: {{x: {{constant: 1}}, w: {{constant: 2}}}}
    expect: {{out: {{values: {sums}}}}}
"""


def write_case(folder: Path, taps: int) -> Path:
    body = "".join(TAP.format(tap, tap + 1) for tap in range(taps))
    pointers = "".join(POINTERS.format(name) for name in ("x", "w", "out"))
    places = "".join(
        f'#{name} = #cuda_tile.di_loc<loc("fir.py":{place}) in #fir>\n'
        for name, place in PLACES.items()
    )
    folder.mkdir()
    (folder / "fir.mlir").write_text(
        KERNEL.format(pointers=pointers, body=body, taps=taps) + places
    )
    sums = [2 * max(taps - lane, 0) for lane in range(32)]
    (folder / "fir.yaml").write_text(CASE.format(taps=taps, sums=sums))
    return folder / "fir.yaml"


def measure(options: Namespace, scratch: Path) -> None:
    taps = {"few": max(1, options.taps // GROWTH), "many": options.taps}
    cases = {name: write_case(scratch / name, count) for name, count in taps.items()}
    run = partial(certify, scratch, "--backend=cpu", "--no-cache", "--jobs=1")
    variants = {"control": cases["few"], **cases}
    runs = play({name: partial(run, case) for name, case in variants.items()}, options.rounds)

    def row(title: str, figure: str) -> list[str]:
        of = {name: [getattr(each, figure) for each in runs[name]] for name in runs}
        growth, control = ratios(of["many"], of["few"]), ratios(of["few"], of["control"])
        return [title, spread(of["many"]), spread(growth), spread(control)]

    print(f"Median (range) of {options.rounds} rounds.\n")
    print_table(
        ("Measure", f"{taps['many']:,} taps", f"Over {taps['few']:,} taps", "Control"),
        [
            row("Live mutants", "live"),
            row("Processor time, seconds", "processor_seconds"),
            row("Peak memory, MB", "peak_megabytes"),
        ],
    )
