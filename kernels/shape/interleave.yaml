version: 1
kernel: interleave.mlir
reference: interleave
tolerance: exact
params: {n: 300}
args:
  - {name: a, type: f32, shape: [n]}
  - {name: b, type: f32, shape: [n]}
  - {name: out, type: f32, shape: [n, 2], role: out}
  - {name: n, type: i32}
grid: ["cdiv(n, 128)"]
domain: {n: [0, 0x20000000]}
inputs:
  - {name: ragged-blocks}
  - {name: one-pair, params: {n: 1}}
