# A scatter through a permutation.
version: 1
kernel: unshuffle.tileirbc  # from indexing.py
abi: cutile
reference: {python: "refs.py:unshuffle"}
tolerance: exact
params: {n: 150}
args:
  - {name: x, type: f64, shape: [n]}
  - {name: order, type: i32, shape: [n]}
  - {name: out, type: f64, shape: [n], role: out}
grid: ["cdiv(n, 64)"]
domain:
  n: [1, 1000000]
  order: {permutation: true}
inputs:
  - {name: ragged}
  - {name: whole-tiles, params: {n: 128}}
