version: 1
kernel: attr_ftz.mlir
reference: attr_ftz
tolerance: exact
pins: [subnormal, signed-zero]
params: {blocks: 2}
args:
  - {name: x, type: f32, shape: [blocks, 128]}
  - {name: y, type: f32, shape: [blocks, 128]}
  - {name: out, type: f32, shape: [blocks, 4, 128], role: out}
  - {name: blocks, type: i32}
grid: [blocks]
domain: {blocks: [1, 0x10000]}
inputs:
  - {name: subnormal-sums, data: {x: {magnitude: [1e-42, 1e-36]}, y: {magnitude: [1e-42, 1e-36]}}}
  - name: subnormal-products
    params: {blocks: 1}
    data: {x: {magnitude: [1e-42, 1e-34]}, y: {magnitude: [0.001, 1000]}}
  - {name: normal, params: {blocks: 3}}
