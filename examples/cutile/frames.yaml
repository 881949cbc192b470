# The energy of a signal in windows that start every 8 samples.
version: 1
kernel: frames.tileirbc  # from elementwise.py
abi: cutile
reference: {python: "refs.py:frames"}
tolerance: {rtol: 1e-5, atol: 1e-30}
params: {n: 77, size: 32}
args:
  - {name: signal, type: f32, shape: [n]}
  - {name: window, type: f32, shape: [size]}
  - {name: energy, type: f32, shape: ["cdiv(n, 8)"], role: out}
grid: ["cdiv(n, 8)"]
domain:
  n: [1, 1000000]
  size: [1, 32]
  signal: [-1000, 1000]
  window: [0, 1]
inputs:
  - {name: ragged}
  - {name: short-window, params: {n: 64, size: 21}}
