version: 1
kernel: assume_bounded.mlir
reference: assume_bounded
tolerance: exact
params: {n: 300}
args:
  - {name: x, type: i32, shape: [n]}
  - {name: out, type: i32, shape: [n], role: out}
  - {name: n, type: i32}
grid: ["cdiv(n, 128)"]
domain: {n: [0, 0x40000000], x: [-1000000, 1000000]}
inputs:
  - {name: at-the-bounds, params: {n: 128}, data: {x: {choice: [-1000000, 0, 1000000]}}}
  - {name: ragged-blocks}
