version: 1
kernel: strided_pad.mlir
reference: strided_pad
tolerance: exact
pins: [nan]
params: {n: 100, tile: 32, trav: 24, pad: -.inf}
args:
  - {name: x, type: f32, shape: [n]}
  - {name: out, type: f32, shape: ["cdiv(n, trav)", tile], role: out}
  - {name: n, type: i32}
grid: ["cdiv(n, trav)"]
domain: {n: [1, 0x20000000], tile: [32, 32], trav: [24, 24]}
inputs:
  - {name: two-windows-padded}
  - {name: whole-steps, params: {n: 48}}
  - {name: part-of-a-window, params: {n: 5}}
