# Counts with atomics, on top of what the bins hold.
version: 1
kernel: histogram.tileirbc  # from atomics.py
abi: cutile
reference: {python: "refs.py:histogram"}
tolerance: exact
params: {n: 150, size: 10}
args:
  - {name: values, type: i32, shape: [n]}
  - {name: bins, type: i32, shape: [size], role: inout}
grid: ["cdiv(n, 64)"]
domain:
  n: [1, 1000000]
  size: [1, 4096]
  bins: [0, 1000000]
inputs:
  - {name: ragged, data: {values: {uniform: [0, 9]}}}
  - {name: outliers, params: {n: 128}, data: {values: {uniform: [-3, 12]}}}
