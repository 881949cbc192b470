version: 1
kernel: attr_xchg.mlir
reference: attr_xchg
tolerance: exact
params: {slots: 300}
args:
  - {name: x, type: f32, shape: [slots]}
  - {name: out, type: f32, shape: [2, slots], role: inout}
  - {name: slots, type: i32}
grid: ["cdiv(slots, 128)"]
domain: {slots: [0, 0x20000000]}
inputs:
  - {name: ragged-blocks}
  - {name: one-full-tile, params: {slots: 128}}
waivers:
  - mutant: attr_xchg/atomic-as-plain-store/ede998
    reason: >-
      each slot is the mirror of one lane of one block, so nothing can come between the load and the
      store
