version: 1
kernel: ssm_scan.mlir
reference: ssm_scan
tolerance: {rtol: 4e-6, atol: 4e-6, backward: 2e-6}
params: {batch: 2, steps: 21, channels: 3, states: 11}
args:
  - {name: u, type: f32, shape: [batch, steps, channels]}
  - {name: delta, type: f32, shape: [batch, steps, channels]}
  - {name: a, type: f32, shape: [channels, states]}
  - {name: b, type: f32, shape: [batch, steps, states]}
  - {name: c, type: f32, shape: [batch, steps, states]}
  - {name: skip, type: f32, shape: [channels]}
  - {name: y, type: f32, shape: [batch, steps, channels], role: out}
  - {name: batch, type: i32}
  - {name: steps, type: i32}
  - {name: channels, type: i32}
  - {name: states, type: i32}
grid: [channels, batch]
domain:
  batch: [1, 64]
  steps: [1, 4096]
  channels: [1, 4096]
  states: [1, 16]
  delta: [0, 100]
  a: [-100, 0]
  u: [-1e9, 1e9]
  b: [-1e9, 1e9]
  c: [-1e9, 1e9]
  skip: [-1e9, 1e9]
inputs:
  - name: ragged-with-a-held-step
    data:
      delta: {uniform: [0, 0.5], set: {4: 0}}
      a: {uniform: [-1, 0]}
      u: {uniform: [-1, 1]}
      b: {uniform: [-1, 1]}
      c: {uniform: [-1, 1]}
      skip: {uniform: [-1, 1]}
  - name: all-states
    params: {batch: 3, steps: 16, channels: 2, states: 16}
    data:
      delta: {uniform: [0, 1]}
      a: {uniform: [-4, 0]}
      u: {uniform: [-1, 1]}
      b: {uniform: [-1, 1]}
      c: {uniform: [-1, 1]}
      skip: {uniform: [-1, 1]}
