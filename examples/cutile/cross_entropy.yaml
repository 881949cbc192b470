# The loss of each row of logits. A negative label is ignored.
version: 1
kernel: cross_entropy.tileirbc  # from rows.py
abi: cutile
reference: {python: "refs.py:cross_entropy"}
tolerance: {rtol: 1e-5, atol: 1e-4}
params: {rows: 5, classes: 50}
args:
  - {name: logits, type: f32, shape: [rows, classes]}
  - {name: labels, type: i32, shape: [rows]}
  - {name: loss, type: f32, shape: [rows], role: out}
grid: [rows]
domain:
  rows: [1, 4096]
  classes: [1, 64]
  logits: [-200, 200]
  labels: [-100, classes - 1]
inputs:
  - {name: ragged, data: {logits: {uniform: [-3, 3]}, labels: {values: [0, 49, -100, 17, -1]}}}
  - {name: large, params: {classes: 64}, data: {labels: {uniform: [0, 63]}}}
