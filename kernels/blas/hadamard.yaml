version: 1
kernel: hadamard.mlir
reference: hadamard
tolerance: exact
params: {n: 300}
args:
  - {name: x, type: bf16, shape: [n]}
  - {name: y, type: bf16, shape: [n]}
  - {name: z, type: bf16, shape: [n], role: out}
  - {name: n, type: i32}
grid: ["cdiv(n, 128)"]
domain: {n: [0, 0x40000000]}
inputs:
  - {name: ragged-blocks}
  - {name: longer-full-tiles, params: {n: 512}}
