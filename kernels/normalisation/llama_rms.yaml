version: 1
kernel: llama_rms.mlir
reference: llama_rms
tolerance: {rtol: 3e-6, atol: 1e-30}
params: {rows: 10, d: 45, eps: 1e-5}
args:
  - {name: x, type: f32, shape: [rows, d]}
  - {name: w, type: f32, shape: [d]}
  - {name: out, type: f32, shape: [rows, d], role: out}
  - {name: rows, type: i32}
  - {name: d, type: i32}
  - {name: eps, type: f32}
grid: ["cdiv(rows, 4)"]
domain: {rows: [1, 0x1000000], d: [1, 64], eps: [1e-12, 1], x: [-1e15, 1e15]}
inputs:
  - {name: ragged-blocks, data: {x: {normal: [0, 2]}}}
  - name: as-small-as-eps
    params: {rows: 16, d: 64, eps: 1e-6}
    data: {x: {uniform: [-1e-3, 1e-3]}}
