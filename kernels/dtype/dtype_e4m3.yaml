version: 1
kernel: dtype_e4m3.mlir
reference: dtype_convert
tolerance: exact
pins: [rounding, signed-zero]
params: {n: 300}
args:
  - {name: x, type: f8E4M3FN, shape: [n]}
  - {name: y, type: f32, shape: [n]}
  - {name: out, type: f32, shape: [2, n], role: out}
  - {name: n, type: i32}
grid: ["cdiv(n, 128)"]
domain: {n: [0, 0x20000000]}
inputs:
  - {name: ties, params: {n: 128}, data: {y: {formula: "(index - 64) / 16.0"}}}
  - {name: every-binade, data: {x: {bits: random}, y: {magnitude: [0.0005, 448]}}}
  - {name: saturating, params: {n: 9}, data: {y: {magnitude: [450, 1e6]}}}
