// The generalised advantage estimate: adv[t] = delta[t] + gamma lam adv[t + 1], where delta[t] is
// rewards[t] + gamma values[t + 1] - values[t]. A block takes one row, from its last tile to its
// first, with one reverse scan of the maps adv -> gamma lam adv + delta in each.
!vector = tensor_view<?xf32, strides=[1]>
!tiles = partition_view<tile=(32), padding_value = zero, !vector>
!out_tiles = partition_view<tile=(32), !vector>
!run = tile<32xf32>
!words = tile<32xi32>
!flags = tile<32xi1>
!pointers = tile<32xptr<f32>>

cuda_tile.module @scan {
  entry @gae(%rewards: tile<ptr<f32>>, %values: tile<ptr<f32>>, %adv: tile<ptr<f32>>, %s: tile<i32>,
             %gamma: tile<f32>, %lam: tile<f32>) {
    %row, %by, %bz = get_tile_block_id : tile<i32>
    %start = muli %row, %s : tile<i32>
    %rewards_row = offset %rewards, %start : tile<ptr<f32>>, tile<i32> -> tile<ptr<f32>>
    %values_row = offset %values, %start : tile<ptr<f32>>, tile<i32> -> tile<ptr<f32>>
    %adv_row = offset %adv, %start : tile<ptr<f32>>, tile<i32> -> tile<ptr<f32>>
    %rewards_vector = make_tensor_view %rewards_row, shape = [%s], strides = [1]
        : tile<i32> -> !vector
    %rewards_tiles = make_partition_view %rewards_vector : !tiles
    %values_vector = make_tensor_view %values_row, shape = [%s], strides = [1]
        : tile<i32> -> !vector
    %values_tiles = make_partition_view %values_vector : !tiles
    %adv_vector = make_tensor_view %adv_row, shape = [%s], strides = [1] : tile<i32> -> !vector
    %adv_tiles = make_partition_view %adv_vector : !out_tiles
    %count = get_index_space_shape %rewards_tiles : !tiles -> tile<i32>

    %c0 = constant <i32: 0> : tile<i32>
    %c1 = constant <i32: 1> : tile<i32>
    %ones = constant <i32: 1> : !words
    %zeros = constant <f32: 0.0> : !run
    %s1 = reshape %s : tile<i32> -> tile<1xi32>
    %length = broadcast %s1 : tile<1xi32> -> !words
    %gamma1 = reshape %gamma : tile<f32> -> tile<1xf32>
    %discount = broadcast %gamma1 : tile<1xf32> -> !run
    %rate = mulf %gamma, %lam : tile<f32>
    %rate1 = reshape %rate : tile<f32> -> tile<1xf32>
    %decay = broadcast %rate1 : tile<1xf32> -> !run
    %last_tile = subi %count, %c1 : tile<i32>
    %end = for %i in (%c0 to %count, step %c1) : tile<i32> iter_values(%carry = %zeros) -> (!run) {
      %part = subi %last_tile, %i : tile<i32>
      %reward, %t0 = load_view_tko weak %rewards_tiles[%part] : !tiles, tile<i32> -> !run, token
      %value, %t1 = load_view_tko weak %values_tiles[%part] : !tiles, tile<i32> -> !run, token
      %width = constant <i32: 32> : tile<i32>
      %first = muli %part, %width : tile<i32>
      %first1 = reshape %first : tile<i32> -> tile<1xi32>
      %firsts = broadcast %first1 : tile<1xi32> -> !words
      %lane = iota : !words
      %time = addi %firsts, %lane : !words
      %later = addi %time, %ones : !words
      %has_later = cmpi less_than %later, %length, signed : !words -> !flags
      %values_row1 = reshape %values_row : tile<ptr<f32>> -> tile<1xptr<f32>>
      %values_row_base = broadcast %values_row1 : tile<1xptr<f32>> -> !pointers
      %later_at = offset %values_row_base, %later : !pointers, !words -> !pointers
      %later_value, %t2 = load_ptr_tko weak %later_at, %has_later, %zeros
          : !pointers, !flags, !run -> !run, token
      %target = fma %discount, %later_value, %reward : !run
      %delta = subf %target, %value : !run

      %gains, %sums = scan %decay, %delta dim=0 reverse=true
          identities=[1.0 : f32, 0.0 : f32] : !run, !run -> !run, !run
        (%gain_before: tile<f32>, %gain: tile<f32>, %sum_before: tile<f32>, %term: tile<f32>) {
          %both = mulf %gain_before, %gain : tile<f32>
          %sum = fma %gain, %sum_before, %term : tile<f32>
          yield %both, %sum : tile<f32>, tile<f32>
        }
      %advantage = fma %gains, %carry, %sums : !run
      %t3 = store_view_tko weak %advantage, %adv_tiles[%part] : !run, !out_tiles, tile<i32> -> token
      %earliest = extract %advantage[%c0] : !run -> tile<1xf32>
      %next = broadcast %earliest : tile<1xf32> -> !run
      continue %next : !run
    }
    return
  }
}
