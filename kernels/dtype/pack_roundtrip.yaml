version: 1
kernel: pack_roundtrip.mlir
reference: pack_roundtrip
tolerance: exact
params: {n: 75}
args:
  - {name: a, type: i32, shape: [n]}
  - {name: out, type: i32, shape: [2, n], role: out}
  - {name: n, type: i32}
grid: ["cdiv(n, 32)"]
domain: {n: [0, 0x10000000]}
inputs:
  - {name: ragged-blocks, data: {a: {bits: random}}}
  - {name: one-full-tile, params: {n: 32}, data: {a: {bits: random}}}
waivers:
  - mutant: pack_roundtrip/pack-halves-swapped/6a2787
    reason: the control; a round trip puts the nibbles back in the order in which it took them
