version: 1
kernel: attr_overflow.mlir
reference: attr_overflow
tolerance: exact
# The ranges keep y <= x, and x y below 2^31.
params: {blocks: 3}
args:
  - {name: x, type: i32, shape: [blocks, 128]}
  - {name: y, type: i32, shape: [blocks, 128]}
  - {name: out, type: i32, shape: [blocks, 3, 128], role: out}
  - {name: blocks, type: i32}
grid: [blocks]
domain: {blocks: [1, 0x10000], x: [33000, 65000], y: [0, 33000]}
inputs:
  - name: at-the-limits
    params: {blocks: 1}
    data: {x: {choice: [33000, 65000]}, y: {choice: [0, 1, 33000]}}
  - {name: several-blocks}
