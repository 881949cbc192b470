version: 1
kernel: fused_rms_norm.mlir
reference: fused_rms_norm
tolerance: {rtol: 3e-6, atol: 1e-30}
params: {rows: 5, d: 77, eps: 1e-5}
args:
  - {name: x, type: bf16, shape: [rows, d]}
  - {name: residual, type: bf16, shape: [rows, d]}
  - {name: w, type: bf16, shape: [d]}
  - {name: out, type: f32, shape: [rows, d], role: out}
  - {name: rows, type: i32}
  - {name: d, type: i32}
  - {name: eps, type: f32}
grid: [rows]
domain:
  rows: [1, 0x800000]
  d: [1, 128]
  eps: [1e-12, 1]
  x: [-1e15, 1e15]
  residual: [-1e15, 1e15]
inputs:
  - {name: ragged-rows, data: {x: {normal: [0, 1]}, residual: {normal: [0, 4]}}}
  - name: as-small-as-eps
    params: {rows: 6, d: 128, eps: 1e-6}
    data: {x: {uniform: [-1e-3, 1e-3]}, residual: {uniform: [-1e-3, 1e-3]}}
