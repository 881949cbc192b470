version: 1
kernel: view_atomic.mlir
reference: view_atomic
tolerance: exact
params: {n: 200, bins: 21, tile: 64, bias: 3}
args:
  - {name: x, type: i32, shape: [n]}
  - {name: add, type: i32, shape: [bins], role: inout}
  - {name: and, type: i32, shape: [bins], role: inout}
  - {name: or, type: i32, shape: [bins], role: inout}
  - {name: xor, type: i32, shape: [bins], role: inout}
  - {name: max, type: i32, shape: [bins], role: inout}
  - {name: min, type: i32, shape: [bins], role: inout}
  - {name: umax, type: i32, shape: [bins], role: inout}
  - {name: umin, type: i32, shape: [bins], role: inout}
  - {name: addf, type: f64, shape: [bins], role: inout}
  - {name: n, type: i32}
  - {name: bins, type: i32}
  - {name: bias, type: i32}
grid: ["cdiv(n, 64)", "cdiv(bins, 16)"]
domain:
  n: [0, 0x1000000]
  bins: [1, 0xffff0]
  bias: [-0x40000000, 0x40000000]
  addf: {range: [-1e9, 1e9], step: 1}  # whole numbers add exactly in any order
inputs:
  - {name: wide-bias, params: {n: 128, bins: 16, bias: 100000001}, data: {x: {uniform: [0, 15]}}}
  - {name: counts-around-the-bias, data: {x: {uniform: [-1, 21], set: {0: 65539}}}}
  - name: wide-negative-bias
    params: {n: 70, bins: 5, bias: -100000001}
    data: {x: {uniform: [0, 4]}}
