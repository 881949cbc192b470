version: 1
kernel: global_scratch.mlir
reference: global_scratch
tolerance: exact
params: {n: 300, launches: 3}
args:
  - {name: x, type: f32, shape: [n]}
  - {name: out, type: f32, shape: [n], role: inout}
  - {name: n, type: i32}
launches:
  - repeat: launches
    launches:
      - {grid: ["cdiv(n, 128)"]}
domain: {n: [1, 512], launches: [1, 1000], out: {fixed: {constant: 0}}}
inputs:
  - {name: three-launches}
  - {name: the-whole-global, params: {n: 512, launches: 2}}
  - {name: one-launch, params: {n: 5, launches: 1}}
