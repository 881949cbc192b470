version: 1
kernel: grpo_adv.mlir
reference: grpo_adv
tolerance: {rtol: 3e-6, atol: 2e-6}
params: {b: 10, g: 11, eps: 1e-4}
args:
  - {name: rewards, type: f32, shape: [b, g]}
  - {name: adv, type: f32, shape: [b, g], role: out}
  - {name: b, type: i32}
  - {name: g, type: i32}
  - {name: eps, type: f32}
grid: ["cdiv(b, 4)"]
domain: {b: [1, 0x1000000], g: [1, 16], eps: [1e-12, 1], rewards: [-1e15, 1e15]}
inputs:
  - {name: ragged-off-centre, data: {rewards: {uniform: [-1, 3]}}}
  - name: as-small-as-eps
    params: {b: 20, g: 16, eps: 1e-3}
    data: {rewards: {uniform: [-1e-3, 1e-3]}}
  - {name: nearly-alike, params: {eps: 1e-8}, data: {rewards: {uniform: [1000, 1001]}}}
