// out[0] = -mean(min(r adv, clip(r, 1 - eps, 1 + eps) adv)), where r = exp(log_new - log_old). One
// block adds the tiles lane by lane, then folds the lanes.
!run = tile<64xf32>
!lanes = tile<64xi32>
!mask = tile<64xi1>
!pointers = tile<64xptr<f32>>

cuda_tile.module @learning {
  entry @ppo_loss(%log_new: tile<ptr<f32>>, %log_old: tile<ptr<f32>>, %adv: tile<ptr<f32>>,
                  %out: tile<ptr<f32>>, %n: tile<i32>, %eps: tile<f32>) {
    %one = constant <f32: 1.0> : tile<f32>
    %low = subf %one, %eps : tile<f32>
    %high = addf %one, %eps : tile<f32>
    %low1 = reshape %low : tile<f32> -> tile<1xf32>
    %lows = broadcast %low1 : tile<1xf32> -> !run
    %high1 = reshape %high : tile<f32> -> tile<1xf32>
    %highs = broadcast %high1 : tile<1xf32> -> !run
    %lane = iota : !lanes
    %n1 = reshape %n : tile<i32> -> tile<1xi32>
    %ends = broadcast %n1 : tile<1xi32> -> !lanes

    %c0 = constant <i32: 0> : tile<i32>
    %c64 = constant <i32: 64> : tile<i32>
    %zeros = constant <f32: 0.0> : !run
    %gains = for %start in (%c0 to %n, step %c64) : tile<i32>
        iter_values(%partial = %zeros) -> (!run) {
      %start1 = reshape %start : tile<i32> -> tile<1xi32>
      %starts = broadcast %start1 : tile<1xi32> -> !lanes
      %index = addi %starts, %lane : !lanes
      %inside = cmpi less_than %index, %ends, signed : !lanes -> !mask
      %log_new1 = reshape %log_new : tile<ptr<f32>> -> tile<1xptr<f32>>
      %log_new_base = broadcast %log_new1 : tile<1xptr<f32>> -> !pointers
      %new_at = offset %log_new_base, %index : !pointers, !lanes -> !pointers
      %log_old1 = reshape %log_old : tile<ptr<f32>> -> tile<1xptr<f32>>
      %log_old_base = broadcast %log_old1 : tile<1xptr<f32>> -> !pointers
      %old_at = offset %log_old_base, %index : !pointers, !lanes -> !pointers
      %adv1 = reshape %adv : tile<ptr<f32>> -> tile<1xptr<f32>>
      %adv_base = broadcast %adv1 : tile<1xptr<f32>> -> !pointers
      %adv_at = offset %adv_base, %index : !pointers, !lanes -> !pointers
      %new, %t0 = load_ptr_tko weak %new_at, %inside : !pointers, !mask -> !run, token
      %old, %t1 = load_ptr_tko weak %old_at, %inside : !pointers, !mask -> !run, token
      %advantage, %t2 = load_ptr_tko weak %adv_at, %inside, %zeros
          : !pointers, !mask, !run -> !run, token

      // A lane past the end gains 0 whatever its ratio: the clip is finite, and minf ignores a NaN.
      %change = subf %new, %old : !run
      %ratio = exp %change : !run
      %raised = maxf %ratio, %lows : !run
      %clipped = minf %raised, %highs : !run
      %plain = mulf %ratio, %advantage : !run
      %cautious = mulf %clipped, %advantage : !run
      %gain = minf %plain, %cautious : !run
      %next = addf %partial, %gain : !run
      continue %next : !run
    }
    %total = reduce %gains dim=0 identities=[0.0 : f32] : !run -> tile<f32>
      (%p: tile<f32>, %q: tile<f32>) {
        %r = addf %p, %q : tile<f32>
        yield %r : tile<f32>
      }
    %length = itof %n signed : tile<i32> -> tile<f32>
    %mean = divf %total, %length : tile<f32>
    %loss = negf %mean : tile<f32>
    %t3 = store_ptr_tko weak %out, %loss : tile<ptr<f32>>, tile<f32> -> token
    return
  }
}
