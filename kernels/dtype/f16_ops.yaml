version: 1
kernel: f16_ops.mlir
reference: f16_ops
tolerance: exact
pins: [rounding]
params: {n: 300}
args:
  - {name: a, type: f16, shape: [n]}
  - {name: b, type: f16, shape: [n]}
  - {name: out, type: f16, shape: [n], role: out}
  - {name: n, type: i32}
grid: ["cdiv(n, 128)"]
domain: {n: [0, 0x40000000]}
inputs:
  - name: overflowing
    params: {n: 128}
    data: {a: {magnitude: [0.01, 1000]}, b: {magnitude: [0.01, 1000]}}
  - {name: ragged-blocks, data: {a: {uniform: [-4, 4]}, b: {uniform: [-4, 4]}}}
