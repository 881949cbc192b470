// A valid convolution of each of c channels with its own k taps, in f16 with an f32 sum. Each block
// makes 32 outputs of 4 channels.
!matrix = tensor_view<?x?xf16, strides=[?,1]>
!tiles = partition_view<tile=(4x32), !matrix>
!columns = partition_view<tile=(4x1), !matrix>
!halves = tile<4x32xf16>
!sums = tile<4x32xf32>

cuda_tile.module @stencil {
  entry @depthwise_conv1d(%x: tile<ptr<f16>>, %w: tile<ptr<f16>>, %out: tile<ptr<f16>>,
                          %c: tile<i32>, %l: tile<i32>, %k: tile<i32>) {
    %row, %column, %bz = get_tile_block_id : tile<i32>
    %c0 = constant <i32: 0> : tile<i32>
    %c1 = constant <i32: 1> : tile<i32>
    %length_less_one = subi %l, %k : tile<i32>
    %length = addi %length_less_one, %c1 : tile<i32>
    %w_matrix = make_tensor_view %w, shape = [%c, %k], strides = [%k, 1] : tile<i32> -> !matrix
    %w_columns = make_partition_view %w_matrix : !columns

    %zeros = constant <f32: 0.0> : !sums
    %sum = for %t in (%c0 to %k, step %c1) : tile<i32> iter_values(%partial = %zeros) -> (!sums) {
      %shifted = offset %x, %t : tile<ptr<f16>>, tile<i32> -> tile<ptr<f16>>
      %shifted_matrix = make_tensor_view %shifted, shape = [%c, %length], strides = [%l, 1]
          : tile<i32> -> !matrix
      %shifted_tiles = make_partition_view %shifted_matrix : !tiles
      %window, %t0 = load_view_tko weak %shifted_tiles[%row, %column]
          : !tiles, tile<i32> -> !halves, token
      %tap, %t1 = load_view_tko weak %w_columns[%row, %t]
          : !columns, tile<i32> -> tile<4x1xf16>, token
      %wide_window = ftof %window : !halves -> !sums
      %wide_tap = ftof %tap : tile<4x1xf16> -> tile<4x1xf32>
      %taps = broadcast %wide_tap : tile<4x1xf32> -> !sums
      %next = fma %wide_window, %taps, %partial : !sums
      continue %next : !sums
    }

    %rounded = ftof %sum : !sums -> !halves
    %out_matrix = make_tensor_view %out, shape = [%c, %length], strides = [%length, 1]
        : tile<i32> -> !matrix
    %out_tiles = make_partition_view %out_matrix : !tiles
    %stored = store_view_tko weak %rounded, %out_tiles[%row, %column]
        : !halves, !tiles, tile<i32> -> token
    return
  }
}
