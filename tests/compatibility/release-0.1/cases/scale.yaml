# A recorded launch. It expects what the kernel gave, right or wrong: add a
# `reference`, and set the tolerance and the domain.
version: 1
kernel: scale.tileirbc
opt-level: 3
tolerance: {rtol: 1e-5, atol: 1e-8}
abi: cutile
params:
  x_shape0: 21
  out_shape0: 21
  factor: 1.7
  blocks_x: 3
args:
  - {name: x, type: float32, shape: [x_shape0], strides: [1], role: in}
  - {name: out, type: float32, shape: [out_shape0], strides: [1], role: inout}
  - {name: factor, type: float32}
grid: [blocks_x, 1, 1]
domain:
  x_shape0: [1, 16777216]
  out_shape0: [1, 16777216]
  blocks_x: [1, 16777216]
inputs:
  - name: recorded
    data:
      x: {npy: scale.x.before.npy}
      out: {constant: 0}
    expect:
      out: {npy: scale.out.after.npy}
waivers:
  - {mutant: scale/scalar-frozen/59266d, reason: one launch was recorded}
  - {mutant: scale/scalar-frozen/28c2d7, reason: one launch was recorded}
  - {mutant: scale/scalar-frozen/5c0b04, reason: one launch was recorded}
  - {mutant: scale/padding-changed/177589, reason: the store discards the padding}
  - {mutant: scale/padding-poisoned/177589, reason: the store discards the padding}
  - {mutant: scale/store-accumulates/d7c2ce, reason: the output starts as zeros}
