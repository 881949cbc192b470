version: 1
kernel: masked_vadd.mlir
reference: masked_vadd
tolerance: exact
params: {n: 300}
args:
  - {name: a, type: f32, shape: [n]}
  - {name: b, type: f32, shape: [n]}
  - {name: out, type: f32, shape: [n], role: out}
  - {name: n, type: i32}
grid: ["cdiv(n, 128)"]
domain: {n: [0, 0x40000000]}
inputs:
  - {name: ragged-blocks, data: {a: {uniform: [-4, 4]}, b: {uniform: [-4, 4]}}}
  - {name: part-of-a-tile, params: {n: 5}}
