# A first-order linear recurrence, as in a state-space model.
version: 1
kernel: recurrence.tileirbc  # from rows.py
abi: cutile
reference: {python: "refs.py:recurrence"}
tolerance: {rtol: 1e-5, atol: 1e-5}
params: {rows: 3, cols: 50}
args:
  - {name: gate, type: f32, shape: [rows, cols]}
  - {name: x, type: f32, shape: [rows, cols]}
  - {name: h, type: f32, shape: [rows, cols], role: out}
grid: [rows]
domain:
  rows: [1, 4096]
  cols: [1, 64]
  gate: [0, 1]
  x: [-1, 1]
inputs:
  - {name: ragged}
  - {name: long-memory, params: {cols: 64}, data: {gate: {uniform: [0.9, 1]}}}
