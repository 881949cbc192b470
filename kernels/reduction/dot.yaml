version: 1
kernel: dot.mlir
reference: dot
tolerance: {rtol: 2e-6, atol: 1e-6, backward: 2e-6}
params: {n: 300}
args:
  - {name: a, type: f32, shape: [n]}
  - {name: b, type: f32, shape: [n]}
  - {name: out, type: f32, shape: [1], role: out}
  - {name: n, type: i32}
grid: [1]
domain: {n: [0, 0x40000000], a: [-1e14, 1e14], b: [-1e14, 1e14]}
inputs:
  - {name: ragged-off-centre, data: {a: {uniform: [-1, 3]}, b: {uniform: [-1, 2]}}}
  - {name: one-full-tile, params: {n: 128}, data: {a: {uniform: [0, 1]}, b: {uniform: [-2, 0]}}}
  - {name: empty, params: {n: 0}}
