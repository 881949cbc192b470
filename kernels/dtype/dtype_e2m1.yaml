version: 1
kernel: dtype_e2m1.mlir
reference: dtype_e2m1
tolerance: exact
pins: [rounding, signed-zero]
params: {n: 300}
args:
  - {name: x, type: i32, shape: ["cdiv(n, 8)"]}
  - {name: y, type: f32, shape: [n]}
  - {name: out, type: f32, shape: [2, n], role: out}
  - {name: n, type: i32}
grid: ["cdiv(n, 128)"]
domain: {n: [0, 0x20000000]}
inputs:
  - {name: ties, params: {n: 128}, data: {x: {bits: random}, y: {formula: "(index - 64) / 8.0"}}}
  - {name: ragged-words, data: {x: {bits: random}, y: {uniform: [-7, 7]}}}
