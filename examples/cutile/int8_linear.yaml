# A quantised linear layer: unsigned activations, signed weights.
version: 1
kernel: int8_linear.tileirbc  # from attention.py
abi: cutile
reference: {python: "refs.py:int8_linear"}
tolerance: exact
params: {m: 37, n: 45, k: 70, shift: 10}
args:
  - {name: x, type: u8, shape: [m, k]}
  - {name: w, type: i8, shape: [k, n]}
  - {name: bias, type: i32, shape: [n]}
  - {name: out, type: i8, shape: [m, n], role: out}
  - {name: shift, type: i32}
grid: ["cdiv(m, 32)", "cdiv(n, 32)"]
domain:
  m: [1, 1024]
  n: [1, 1024]
  k: [1, 4096]
  shift: [0, 31]
  x: [0, 255]
  w: [-128, 127]
  bias: [-1000000, 1000000]
inputs:
  - {name: ragged, data: {bias: {uniform: [-20000, 20000]}}}
  - name: unshifted
    params: {m: 32, n: 32, k: 1, shift: 0}
    data: {x: {uniform: [0, 3]}, bias: {uniform: [-9, 9]}}
