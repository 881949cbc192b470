// out[0] = -mean(log(sigmoid(z))), where z = beta ((pc - pr) - (rc - rr)), over at most 128 pairs.
// Each term is taken as log(1 + exp(-|z|)) - min(z, 0), which cannot overflow.
!vector = tensor_view<?xf32, strides=[1]>
!tiles = partition_view<tile=(128), !vector>
!run = tile<128xf32>

cuda_tile.module @learning {
  entry @dpo_loss(%pc: tile<ptr<f32>>, %pr: tile<ptr<f32>>, %rc: tile<ptr<f32>>,
                  %rr: tile<ptr<f32>>, %out: tile<ptr<f32>>, %n: tile<i32>, %beta: tile<f32>) {
    %c0 = constant <i32: 0> : tile<i32>
    %pc_vector = make_tensor_view %pc, shape = [%n], strides = [1] : tile<i32> -> !vector
    %pc_tiles = make_partition_view %pc_vector : !tiles
    %pr_vector = make_tensor_view %pr, shape = [%n], strides = [1] : tile<i32> -> !vector
    %pr_tiles = make_partition_view %pr_vector : !tiles
    %rc_vector = make_tensor_view %rc, shape = [%n], strides = [1] : tile<i32> -> !vector
    %rc_tiles = make_partition_view %rc_vector : !tiles
    %rr_vector = make_tensor_view %rr, shape = [%n], strides = [1] : tile<i32> -> !vector
    %rr_tiles = make_partition_view %rr_vector : !tiles
    %chosen, %t0 = load_view_tko weak %pc_tiles[%c0] : !tiles, tile<i32> -> !run, token
    %rejected, %t1 = load_view_tko weak %pr_tiles[%c0] : !tiles, tile<i32> -> !run, token
    %base_chosen, %t2 = load_view_tko weak %rc_tiles[%c0] : !tiles, tile<i32> -> !run, token
    %base_rejected, %t3 = load_view_tko weak %rr_tiles[%c0] : !tiles, tile<i32> -> !run, token

    %margin = subf %chosen, %rejected : !run
    %base_margin = subf %base_chosen, %base_rejected : !run
    %lead = subf %margin, %base_margin : !run
    %beta1 = reshape %beta : tile<f32> -> tile<1xf32>
    %betas = broadcast %beta1 : tile<1xf32> -> !run
    %z = mulf %lead, %betas : !run

    %zeros = constant <f32: 0.0> : !run
    %ones = constant <f32: 1.0> : !run
    %size = absf %z : !run
    %below = negf %size : !run
    %small = exp %below : !run
    %near_one = addf %ones, %small : !run
    %curve = log %near_one : !run
    %slope = minf %z, %zeros : !run
    %term = subf %curve, %slope : !run

    %lane = iota : tile<128xi32>
    %n1 = reshape %n : tile<i32> -> tile<1xi32>
    %ends = broadcast %n1 : tile<1xi32> -> tile<128xi32>
    %inside = cmpi less_than %lane, %ends, signed : tile<128xi32> -> tile<128xi1>
    %kept = select %inside, %term, %zeros : tile<128xi1>, !run
    %total = reduce %kept dim=0 identities=[0.0 : f32] : !run -> tile<f32>
      (%p: tile<f32>, %q: tile<f32>) {
        %r = addf %p, %q : tile<f32>
        yield %r : tile<f32>
      }
    %length = itof %n signed : tile<i32> -> tile<f32>
    %loss = divf %total, %length : tile<f32>
    %t4 = store_ptr_tko weak %out, %loss : tile<ptr<f32>>, tile<f32> -> token
    return
  }
}
