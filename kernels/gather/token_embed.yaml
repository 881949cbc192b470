version: 1
kernel: token_embed.mlir
reference: token_embed
tolerance: exact
params: {n: 21, rows: 12, dim: 45, miss: -7.5}
args:
  - {name: ids, type: i32, shape: [n]}
  - {name: table, type: f32, shape: [rows, dim]}
  - {name: out, type: f32, shape: [n, dim], role: out}
  - {name: n, type: i32}
  - {name: rows, type: i32}
  - {name: dim, type: i32}
  - {name: miss, type: f32}
grid: ["cdiv(n, 8)", "cdiv(dim, 32)"]
domain: {n: [1, 32768], rows: [1, 0x40000], dim: [1, 4096], miss: [-1e30, 1e30]}
inputs:
  - {name: ragged-known-ids, data: {ids: {uniform: [0, 11], set: {0: 11, -1: 5}}}}
  - name: unknown-ids
    params: {n: 6, rows: 4, dim: 7, miss: 0.25}
    data: {ids: {values: [-1, 4, 3, 65537, -2147483648, 0]}}
