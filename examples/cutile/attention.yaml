# Causal attention. The weights are rounded to f16 before they meet v, which sets the tolerance.
version: 1
kernel: attention.tileirbc  # from attention.py
abi: cutile
reference: {python: "refs.py:attention"}
tolerance: {rtol: 1e-3, atol: 1e-3}
params: {heads: 2, length: 45, depth: 24, scale: 0.25}
args:
  - {name: q, type: f16, shape: [heads, length, depth]}
  - {name: k, type: f16, shape: [heads, length, depth]}
  - {name: v, type: f16, shape: [heads, length, depth]}
  - {name: out, type: f16, shape: [heads, length, depth], role: out}
  - {name: scale, type: f32}
grid: ["cdiv(length, 32)", heads]
domain:
  heads: [1, 64]
  length: [1, 1024]
  depth: [1, 32]
  scale: [0, 1]
  q: [-8, 8]
  k: [-8, 8]
  v: [-1, 1]
inputs:
  - {name: ragged, data: {q: {uniform: [-2, 2]}, k: {uniform: [-2, 2]}}}
  - {name: sharp, params: {length: 64, depth: 32, scale: 1}}
  - {name: one-token, params: {heads: 1, length: 1, depth: 5}}
