version: 1
name: fixture_cancelling
kernel: cancelling.mlir
params: {a: 1001, b: 1003}
args:
  - {name: a, type: f32}
  - {name: b, type: f32}
grid: [1]
inputs:
  - {name: close, expect: {stdout: "-2 1000998 -1000998 1002001\n"}}
