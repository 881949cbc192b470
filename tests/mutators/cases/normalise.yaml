version: 1
name: fixture_normalise
kernel: normalise.mlir
tolerance: {rtol: 1e-5, atol: 1e-6}
params: {n: 6}
args:
  - {name: x, type: f32, shape: [n]}
  - {name: out, type: f32, shape: [n], role: out}
  - {name: n, type: i32}
grid: [1]
domain: {n: [1, 8]}
inputs:
  - name: six
    params: {n: 6}
    data: {x: {values: [0.01, -0.02, 0.03, 0.005, 0.0425, 0.07]}}
    expect: {out: {values: [~, -0.52731335, 0.79097, 0.13182834, 1.1205409, 1.8455968]}}
  - name: three
    params: {n: 3}
    data: {x: {values: [0.01, -0.02, 0.03]}}
    expect: {out: {values: [~, -0.8660254, 1.299038]}}
