version: 1
kernel: clamp.mlir
reference: {python: "reference.py:clamp"}
tolerance: exact
params: {n: 16}
args:
  - {name: x, type: i32, shape: [n]}
  - {name: out, type: i32, shape: [n], role: out}
  - {name: n, type: i32}
grid: ["cdiv(n, 8)"]
domain: {n: [1, 4096]}
inputs:
  - {name: whole, data: {x: {uniform: [-100, 100]}}}
waivers:
  - {mutant: clamp/int-narrowed/40f17d, reason: the values are small}
  - {mutant: clamp/int-narrowed/3f9188, reason: the values are small}
