version: 1
kernel: dtype_tf32.mlir
reference: dtype_convert
tolerance: exact
pins: [rounding, signed-zero]
params: {n: 300}
args:
  - {name: x, type: tf32, shape: [n]}
  - {name: y, type: f32, shape: [n]}
  - {name: out, type: f32, shape: [2, n], role: out}
  - {name: n, type: i32}
grid: ["cdiv(n, 128)"]
domain: {n: [0, 0x20000000]}
inputs:
  - {name: ties, params: {n: 128}, data: {y: {formula: "1 + index / 2048.0"}}}
  - {name: many-binades, data: {x: {magnitude: [1e-30, 1e30]}, y: {magnitude: [1e-30, 1e30]}}}
