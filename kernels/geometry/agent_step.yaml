# Coordinates lie on a lattice, so that every distance is exact.
version: 1
kernel: agent_step.mlir
reference: agent_step
tolerance: {rtol: 2e-6, atol: 1e-6, backward: 2e-6}
params: {n: 37, r2: 1.5, alpha: 0.3}
args:
  - {name: agents, type: f32, shape: [n, 4]}
  - {name: out, type: f32, shape: [n, 4], role: out}
  - {name: n, type: i32}
  - {name: r2, type: f32}
  - {name: alpha, type: f32}
grid: ["cdiv(n, 16)"]
domain: {n: [1, 0x1000000], r2: [0, 1e30], alpha: [0, 1], agents: [-1e15, 1e15]}
inputs:
  - {name: flocks-and-loners, data: {agents: {uniform: [-4, 4], step: 0x1p-9}}}
  - name: neighbours-on-the-radius
    params: {n: 16, r2: 4, alpha: 0.7}
    data: {agents: {uniform: [-2, 2], step: 1}}
  - name: just-outside-the-radius
    params: {n: 2, r2: 256.5}
    data: {agents: {values: [[0, 0, 1, -1], [16, 1, -2, 3]]}}
  - name: far-from-the-origin
    params: {n: 20, r2: 30}
    data: {agents: {uniform: [1000, 1016], step: 1}}
  # Moved data would cross the radius, so `backward` would excuse either answer.
  - name: exactly-on-the-radius
    params: {n: 2, r2: 25, alpha: 0.5}
    data: {agents: {values: [[0, 0, 1, -1], [3, 4, -2, 3]]}}
    expect: {out: {values: [[1, -1, 1, -1], [1, 7, -2, 3]]}}
