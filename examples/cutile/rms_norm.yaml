# RMS normalisation in bf16, right to one unit in the last place.
version: 1
kernel: rms_norm.tileirbc  # from rows.py
abi: cutile
reference: {python: "refs.py:rms_norm"}
tolerance: {rtol: 0.008, atol: 1e-30}
params: {rows: 3, cols: 100, eps: 1e-5}
args:
  - {name: x, type: bf16, shape: [rows, cols]}
  - {name: weight, type: bf16, shape: [cols]}
  - {name: out, type: bf16, shape: [rows, cols], role: out}
  - {name: eps, type: f32}
grid: [rows]
domain:
  rows: [1, 4096]
  cols: [1, 128]
  eps: [1e-6, 1]
  x: [-1000, 1000]
  weight: [-4, 4]
inputs:
  - {name: ragged}
  - {name: tiny, params: {cols: 128}, data: {x: {uniform: [-0.004, 0.004]}}}
