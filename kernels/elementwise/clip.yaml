version: 1
kernel: clip.mlir
reference: clip
tolerance: exact
params: {n: 300, lo: -1.5, hi: 2.25}
args:
  - {name: x, type: f16, shape: [n]}
  - {name: out, type: f16, shape: [n], role: out}
  - {name: n, type: i32}
  - {name: lo, type: f16}
  - {name: hi, type: f16}
grid: ["cdiv(n, 128)"]
domain: {n: [0, 0x40000000], lo: [-65504, 65504], hi: [-65504, 65504]}
inputs:
  - {name: ragged-past-both-ends, data: {x: {uniform: [-4, 4]}}}
  - name: relu6
    params: {n: 40, lo: 0, hi: 6}
    data: {x: {uniform: [-4, 10], set: {-1: 3}}}
