# The reference rounds too, as it folds from left to right.
version: 1
kernel: dot_f16.mlir
reference: dot_f16
tolerance: {rtol: 4e-6, atol: 1e-6, backward: 2e-6}
params: {n: 300}
args:
  - {name: a, type: f16, shape: [n]}
  - {name: b, type: f16, shape: [n]}
  - {name: out, type: f32, shape: [1], role: out}
  - {name: n, type: i32}
grid: [1]
domain: {n: [0, 0x40000000]}
inputs:
  - {name: ragged-off-centre, data: {a: {uniform: [-1, 3]}, b: {uniform: [-1, 2]}}}
  - name: past-the-range-of-f16
    params: {n: 128}
    data: {a: {uniform: [200, 400]}, b: {uniform: [200, 400]}}
