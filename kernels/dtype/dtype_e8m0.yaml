version: 1
kernel: dtype_e8m0.mlir
reference: dtype_convert
tolerance: exact
pins: [rounding]
params: {n: 300}
args:
  - {name: x, type: f8E8M0FNU, shape: [n]}
  - {name: y, type: f32, shape: [n]}
  - {name: out, type: f32, shape: [2, n], role: out}
  - {name: n, type: i32}
grid: ["cdiv(n, 128)"]
domain: {n: [0, 0x20000000], y: [0x1p-126, 3.4e38]}
inputs:
  - name: around-powers-of-two
    params: {n: 128}
    data: {x: {positive: [0.01, 100]}, y: {formula: "(index + 1) / 16.0"}}
  - {name: many-binades, data: {x: {positive: [1e-37, 1e38]}, y: {positive: [1e-37, 1e38]}}}
