version: 1
kernel: view_padding.mlir
reference: view_padding
tolerance: exact
pins: [nan, signed-zero]
params: {n: 150, out_n: 201}
args:
  - {name: x, type: f32, shape: [n]}
  - {name: zero, type: f32, shape: [out_n], role: out}
  - {name: neg_zero, type: f32, shape: [out_n], role: out}
  - {name: nan, type: f32, shape: [out_n], role: out}
  - {name: pos_inf, type: f32, shape: [out_n], role: out}
  - {name: neg_inf, type: f32, shape: [out_n], role: out}
  - {name: n, type: i32}
  - {name: out_n, type: i32}
grid: ["cdiv(out_n, 128)"]
domain:
  n: [1, 0x40000000]
  out_n: [1, 0x40000000]
  require: ["cdiv(out_n, 128) <= cdiv(n, 128)"]  # no tile lies wholly outside x
inputs:
  - {name: padded-tail}
  - {name: one-lane-and-a-tile-of-padding, params: {n: 1, out_n: 128}}
  - {name: no-padding, params: {n: 256, out_n: 230}}
