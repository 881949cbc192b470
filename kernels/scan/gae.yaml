version: 1
kernel: gae.mlir
reference: gae
tolerance: {rtol: 6e-6, atol: 6e-6, backward: 2e-6}
params: {b: 3, s: 75, gamma: 0.99, lam: 0.95}
args:
  - {name: rewards, type: f32, shape: [b, s]}
  - {name: values, type: f32, shape: [b, s]}
  - {name: adv, type: f32, shape: [b, s], role: out}
  - {name: s, type: i32}
  - {name: gamma, type: f32}
  - {name: lam, type: f32}
grid: [b]
domain:
  b: [1, 32768]
  s: [1, 32768]
  gamma: [0, 1]
  lam: [0, 1]
  rewards: [-1e33, 1e33]
  values: [-1e33, 1e33]
inputs:
  - {name: ragged-long-horizon, data: {rewards: {uniform: [0, 1]}, values: {uniform: [-1, 1]}}}
  - name: whole-tiles-short-horizon
    params: {b: 2, s: 64, gamma: 0.75, lam: 0.5}
    data: {rewards: {uniform: [-1, 1]}, values: {uniform: [-1, 1]}}
