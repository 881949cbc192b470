version: 1
name: fixture_online_softmax
kernel: online_softmax.mlir
tolerance: {rtol: 1e-5, atol: 1e-7}
params: {n: 6}
args:
  - {name: x, type: f32, shape: [n]}
  - {name: out, type: f32, shape: [n], role: out}
  - {name: n, type: i32}
grid: [1]
domain: {n: [1, 64]}
inputs:
  - name: small
    data: {x: {values: [0.5, -1, 0, 1, 3, 2.5]}}
    expect: &softmax
      out: {values: [0.043384075, 0.009680295, 0.026313772, 0.07152825, 0.52852625, 0.32056737]}
  - name: large
    data: {x: {values: [1000.5, 999, 1000, 1001, 1003, 1002.5]}}
    expect: *softmax
