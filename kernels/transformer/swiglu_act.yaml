version: 1
kernel: swiglu_act.mlir
reference: swiglu_act
tolerance: {rtol: 3e-6, atol: 1e-30}
params: {n: 300}
args:
  - {name: gate, type: f32, shape: [n]}
  - {name: up, type: f32, shape: [n]}
  - {name: out, type: f32, shape: [n], role: out}
  - {name: n, type: i32}
grid: ["cdiv(n, 128)"]
domain: {n: [1, 0x40000000]}
inputs:
  - {name: ragged-blocks, data: {gate: {uniform: [-6, 6]}}}
  - {name: saturated, params: {n: 384}, data: {gate: {choice: [-200, 200]}}}
