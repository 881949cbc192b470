# The loss of each row, and then their mean.
version: 1
reference: cross_entropy
tolerance: {rtol: 3e-6, atol: 1e-6}
params: {rows: 5, cols: 600}
args:
  - {name: logits, type: bf16, shape: [rows, cols]}
  - {name: labels, type: i32, shape: [rows]}
  - {name: out, type: f32, shape: [1], role: out}
  - {name: losses, type: f32, shape: [rows], role: scratch}
launches:
  - {kernel: cce_row.mlir, args: [logits, labels, losses, cols], grid: [rows]}
  - {kernel: ../reduction/mean.mlir, args: [losses, out, rows], grid: [1]}
domain: {rows: [1, 8192], cols: [1, 131072], logits: [-1e30, 1e30], labels: [0, cols - 1]}
inputs:
  - {name: ragged-tiles, data: {logits: {normal: [0, 3]}}}
  - {name: many-short-rows, params: {rows: 300, cols: 7}, data: {logits: {normal: [0, 3]}}}
  - name: overflowing
    params: {rows: 8, cols: 512}
    data: {logits: {magnitude: [1, 4000], set: {200: 8000}}}
  - name: label-beyond-16-bits
    params: {rows: 1, cols: 33000}
    data: {logits: {normal: [0, 3]}, labels: {constant: 32999}}
