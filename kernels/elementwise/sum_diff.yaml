version: 1
kernel: sum_diff.mlir
reference: sum_diff
tolerance: exact
pins: [subnormal]
params: {n: 300}
args:
  - {name: a, type: f32, shape: [n]}
  - {name: b, type: f32, shape: [n]}
  - {name: sum, type: f32, shape: [n], role: out}
  - {name: diff, type: f32, shape: [n], role: out}
  - {name: n, type: i32}
grid: ["cdiv(n, 128)"]
domain: {n: [0, 0x40000000]}
inputs:
  - {name: ragged-blocks, data: {a: {magnitude: [0.01, 100]}, b: {magnitude: [0.01, 100]}}}
  - name: subnormal
    params: {n: 20}
    data: {a: {magnitude: [1e-42, 1e-38]}, b: {magnitude: [1e-42, 1e-38]}}
