version: 1
kernel: loop_return.mlir
reference: loop_return
tolerance: exact
params: {blocks: 4, at: 100, limit: 6, fuel: 0x8000}
args:
  - {name: x, type: i16, shape: [blocks, 128]}
  - {name: out, type: i16, shape: [blocks, 2, 128], role: inout}
  - {name: blocks, type: i32}
  - {name: at, type: i16}
  - {name: limit, type: i16}
grid: [blocks]
domain: {blocks: [1, 0x10000], at: [-0x8000, 0x7fff], limit: [-0x8000, 0x7fff]}
inputs:
  - name: rounds-past-8-bits
    params: {blocks: 1, at: 400, limit: 130}
    data: {x: {uniform: [-100, 100]}}
  - {name: returns-and-breaks, data: {x: {uniform: [-90, 50], set: {127: 97, 128: 95, 300: 100}}}}
  - name: wide-and-negative
    params: {blocks: 2, at: 7, limit: -1}
    data: {x: {uniform: [-20000, -10000]}}
