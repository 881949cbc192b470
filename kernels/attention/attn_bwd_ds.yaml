version: 1
kernel: attn_bwd_ds.mlir
reference: attn_bwd_ds
tolerance: {rtol: 1e-5, atol: 1e-7, backward: 2e-6}
params: {rows: 6, cols: 150}
args:
  - {name: dp, type: f32, shape: [rows, cols]}
  - {name: p, type: f32, shape: [rows, cols]}
  - {name: ds, type: f32, shape: [rows, cols], role: out}
  - {name: rows, type: i32}
  - {name: cols, type: i32}
grid: ["cdiv(rows, 4)"]
domain: {rows: [1, 32768], cols: [1, 32768], largest: 1e11}
inputs:
  - {name: ragged-blocks, data: {p: {uniform: [0, 0.05]}}}
  - {name: full-tiles, params: {rows: 8, cols: 64}, data: {p: {uniform: [0, 0.05]}}}
