// out = mean(beta (exp(t) - t - 1) - surrogate) over the tokens of each row, where t = log_ref -
// log_pi, and the surrogate is PPO's. A block takes one row of at most 64 tokens.
!run = tile<64xf32>
!lanes = tile<64xi32>
!mask = tile<64xi1>
!pointers = tile<64xptr<f32>>

cuda_tile.module @learning {
  entry @grpo_row(%log_pi: tile<ptr<f32>>, %log_pi_old: tile<ptr<f32>>, %log_ref: tile<ptr<f32>>,
                  %adv: tile<ptr<f32>>, %out: tile<ptr<f32>>, %s: tile<i32>, %clip: tile<f32>,
                  %beta: tile<f32>) {
    %row, %by, %bz = get_tile_block_id : tile<i32>
    %lane = iota : !lanes
    %s1 = reshape %s : tile<i32> -> tile<1xi32>
    %ends = broadcast %s1 : tile<1xi32> -> !lanes
    %inside = cmpi less_than %lane, %ends, signed : !lanes -> !mask
    %start = muli %row, %s : tile<i32>
    %start1 = reshape %start : tile<i32> -> tile<1xi32>
    %starts = broadcast %start1 : tile<1xi32> -> !lanes
    %index = addi %starts, %lane : !lanes
    %log_pi1 = reshape %log_pi : tile<ptr<f32>> -> tile<1xptr<f32>>
    %log_pi_base = broadcast %log_pi1 : tile<1xptr<f32>> -> !pointers
    %new_at = offset %log_pi_base, %index : !pointers, !lanes -> !pointers
    %log_pi_old1 = reshape %log_pi_old : tile<ptr<f32>> -> tile<1xptr<f32>>
    %log_pi_old_base = broadcast %log_pi_old1 : tile<1xptr<f32>> -> !pointers
    %old_at = offset %log_pi_old_base, %index : !pointers, !lanes -> !pointers
    %log_ref1 = reshape %log_ref : tile<ptr<f32>> -> tile<1xptr<f32>>
    %log_ref_base = broadcast %log_ref1 : tile<1xptr<f32>> -> !pointers
    %base_at = offset %log_ref_base, %index : !pointers, !lanes -> !pointers
    %new, %t0 = load_ptr_tko weak %new_at, %inside : !pointers, !mask -> !run, token
    %old, %t1 = load_ptr_tko weak %old_at, %inside : !pointers, !mask -> !run, token
    %base, %t2 = load_ptr_tko weak %base_at, %inside : !pointers, !mask -> !run, token
    %adv_at = offset %adv, %row : tile<ptr<f32>>, tile<i32> -> tile<ptr<f32>>
    %advantage, %t3 = load_ptr_tko weak %adv_at : tile<ptr<f32>> -> tile<f32>, token
    %advantage1 = reshape %advantage : tile<f32> -> tile<1xf32>
    %advantages = broadcast %advantage1 : tile<1xf32> -> !run

    %ones = constant <f32: 1.0> : !run
    %clip1 = reshape %clip : tile<f32> -> tile<1xf32>
    %clips = broadcast %clip1 : tile<1xf32> -> !run
    %low = subf %ones, %clips : !run
    %high = addf %ones, %clips : !run
    %change = subf %new, %old : !run
    %ratio = exp %change : !run
    %raised = maxf %ratio, %low : !run
    %clipped = minf %raised, %high : !run
    %plain = mulf %ratio, %advantages : !run
    %cautious = mulf %clipped, %advantages : !run
    %gain = minf %plain, %cautious : !run

    %drift = subf %base, %new : !run
    %growth = exp %drift : !run
    %excess = subf %growth, %drift : !run
    %divergence = subf %excess, %ones : !run
    %beta1 = reshape %beta : tile<f32> -> tile<1xf32>
    %betas = broadcast %beta1 : tile<1xf32> -> !run
    %penalty = mulf %divergence, %betas : !run
    %term = subf %penalty, %gain : !run

    %zeros = constant <f32: 0.0> : !run
    %kept = select %inside, %term, %zeros : !mask, !run
    %total = reduce %kept dim=0 identities=[0.0 : f32] : !run -> tile<f32>
      (%p: tile<f32>, %q: tile<f32>) {
        %r = addf %p, %q : tile<f32>
        yield %r : tile<f32>
      }
    %length = itof %s signed : tile<i32> -> tile<f32>
    %loss = divf %total, %length : tile<f32>
    %out_at = offset %out, %row : tile<ptr<f32>>, tile<i32> -> tile<ptr<f32>>
    %t4 = store_ptr_tko weak %out_at, %loss : tile<ptr<f32>>, tile<f32> -> token
    return
  }
}
