// Mamba's selective scan: h = exp(delta a) h + delta b u, then y = sum(c h) + skip u. A block takes
// one channel of one sequence, and scans the maps of 8 steps and up to 16 states at once.
!signal = tensor_view<?x?x?xf32, strides=[?,?,1]>
!matrix = tensor_view<?x?xf32, strides=[?,1]>
!step_tiles = partition_view<tile=(1x8x1), !signal>
!state_tiles = partition_view<tile=(1x8x16), padding_value = zero, !signal>
!rate_tiles = partition_view<tile=(1x16), padding_value = zero, !matrix>
!column = tile<1x8x1xf32>
!plane = tile<1x8x16xf32>

cuda_tile.module @scan {
  entry @ssm_scan(%u: tile<ptr<f32>>, %delta: tile<ptr<f32>>, %a: tile<ptr<f32>>,
                  %b: tile<ptr<f32>>, %c: tile<ptr<f32>>, %skip: tile<ptr<f32>>, %y: tile<ptr<f32>>,
                  %batch: tile<i32>, %steps: tile<i32>, %channels: tile<i32>, %states: tile<i32>) {
    %channel, %sequence, %bz = get_tile_block_id : tile<i32>
    %signal_size = muli %steps, %channels : tile<i32>
    %state_size = muli %steps, %states : tile<i32>
    %u_signal = make_tensor_view %u, shape = [%batch, %steps, %channels],
        strides = [%signal_size, %channels, 1] : tile<i32> -> !signal
    %u_tiles = make_partition_view %u_signal : !step_tiles
    %delta_signal = make_tensor_view %delta, shape = [%batch, %steps, %channels],
        strides = [%signal_size, %channels, 1] : tile<i32> -> !signal
    %delta_tiles = make_partition_view %delta_signal : !step_tiles
    %y_signal = make_tensor_view %y, shape = [%batch, %steps, %channels],
        strides = [%signal_size, %channels, 1] : tile<i32> -> !signal
    %y_tiles = make_partition_view %y_signal : !step_tiles
    %b_signal = make_tensor_view %b, shape = [%batch, %steps, %states],
        strides = [%state_size, %states, 1] : tile<i32> -> !signal
    %b_tiles = make_partition_view %b_signal : !state_tiles
    %c_signal = make_tensor_view %c, shape = [%batch, %steps, %states],
        strides = [%state_size, %states, 1] : tile<i32> -> !signal
    %c_tiles = make_partition_view %c_signal : !state_tiles
    %a_matrix = make_tensor_view %a, shape = [%channels, %states], strides = [%states, 1]
        : tile<i32> -> !matrix
    %a_tiles = make_partition_view %a_matrix : !rate_tiles
    %count:3 = get_index_space_shape %u_tiles : !step_tiles -> tile<i32>

    %c0 = constant <i32: 0> : tile<i32>
    %c1 = constant <i32: 1> : tile<i32>
    %c7 = constant <i32: 7> : tile<i32>
    %rate, %t0 = load_view_tko weak %a_tiles[%channel, %c0]
        : !rate_tiles, tile<i32> -> tile<1x16xf32>, token
    %rate_row = reshape %rate : tile<1x16xf32> -> tile<1x1x16xf32>
    %rates = broadcast %rate_row : tile<1x1x16xf32> -> !plane
    %skip_at = offset %skip, %channel : tile<ptr<f32>>, tile<i32> -> tile<ptr<f32>>
    %bypass, %t1 = load_ptr_tko weak %skip_at : tile<ptr<f32>> -> tile<f32>, token
    %bypass1 = reshape %bypass : tile<f32> -> tile<1x1x1xf32>
    %bypasses = broadcast %bypass1 : tile<1x1x1xf32> -> !column
    %zeros = constant <f32: 0.0> : !plane
    %end = for %i in (%c0 to %count#1, step %c1) : tile<i32>
        iter_values(%carry = %zeros) -> (!plane) {
      %input, %t2 = load_view_tko weak %u_tiles[%sequence, %i, %channel]
          : !step_tiles, tile<i32> -> !column, token
      %interval, %t3 = load_view_tko weak %delta_tiles[%sequence, %i, %channel]
          : !step_tiles, tile<i32> -> !column, token
      %entry, %t4 = load_view_tko weak %b_tiles[%sequence, %i, %c0]
          : !state_tiles, tile<i32> -> !plane, token
      %exit, %t5 = load_view_tko weak %c_tiles[%sequence, %i, %c0]
          : !state_tiles, tile<i32> -> !plane, token
      %intervals = broadcast %interval : !column -> !plane
      %exponent = mulf %intervals, %rates : !plane
      %decay = exp %exponent : !plane
      %dose = mulf %interval, %input : !column
      %doses = broadcast %dose : !column -> !plane
      %drive = mulf %doses, %entry : !plane

      %gains, %sums = scan %decay, %drive dim=1 reverse=false
          identities=[1.0 : f32, 0.0 : f32] : !plane, !plane -> !plane, !plane
        (%gain_before: tile<f32>, %gain: tile<f32>, %sum_before: tile<f32>, %term: tile<f32>) {
          %both = mulf %gain_before, %gain : tile<f32>
          %sum = fma %gain, %sum_before, %term : tile<f32>
          yield %both, %sum : tile<f32>, tile<f32>
        }
      %hidden = fma %gains, %carry, %sums : !plane
      %weighted = mulf %exit, %hidden : !plane
      %readout = reduce %weighted dim=2 identities=[0.0 : f32] : !plane -> tile<1x8xf32>
        (%p: tile<f32>, %q: tile<f32>) {
          %r = addf %p, %q : tile<f32>
          yield %r : tile<f32>
        }
      %readouts = reshape %readout : tile<1x8xf32> -> !column
      %output = fma %bypasses, %input, %readouts : !column
      %t6 = store_view_tko weak %output, %y_tiles[%sequence, %i, %channel]
          : !column, !step_tiles, tile<i32> -> token

      %last = extract %hidden[%c0, %c7, %c0] : !plane -> tile<1x1x16xf32>
      %next = broadcast %last : tile<1x1x16xf32> -> !plane
      continue %next : !plane
    }
    return
  }
}
