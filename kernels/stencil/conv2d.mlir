// A valid convolution of an h by w image with a k by k filter. Each block makes 8 by 32 outputs.
// Tap (s, t) sees the image through a view that starts at x[s, t].
!matrix = tensor_view<?x?xf32, strides=[?,1]>
!tiles = partition_view<tile=(8x32), !matrix>
!values = tile<8x32xf32>

cuda_tile.module @stencil {
  entry @conv2d(%x: tile<ptr<f32>>, %f: tile<ptr<f32>>, %out: tile<ptr<f32>>, %h: tile<i32>,
                %w: tile<i32>, %k: tile<i32>) {
    %row, %column, %bz = get_tile_block_id : tile<i32>
    %c0 = constant <i32: 0> : tile<i32>
    %c1 = constant <i32: 1> : tile<i32>
    %height_less_one = subi %h, %k : tile<i32>
    %height = addi %height_less_one, %c1 : tile<i32>
    %width_less_one = subi %w, %k : tile<i32>
    %width = addi %width_less_one, %c1 : tile<i32>

    %zeros = constant <f32: 0.0> : !values
    %sum = for %s in (%c0 to %k, step %c1) : tile<i32> iter_values(%above = %zeros) -> (!values) {
      %through = for %t in (%c0 to %k, step %c1) : tile<i32>
          iter_values(%partial = %above) -> (!values) {
        %shifted_row = muli %s, %w : tile<i32>
        %shifted_index = addi %shifted_row, %t : tile<i32>
        %shifted = offset %x, %shifted_index : tile<ptr<f32>>, tile<i32> -> tile<ptr<f32>>
        %shifted_matrix = make_tensor_view %shifted, shape = [%height, %width], strides = [%w, 1]
            : tile<i32> -> !matrix
        %shifted_tiles = make_partition_view %shifted_matrix : !tiles
        %window, %t0 = load_view_tko weak %shifted_tiles[%row, %column]
            : !tiles, tile<i32> -> !values, token
        %tap_row = muli %s, %k : tile<i32>
        %tap_index = addi %tap_row, %t : tile<i32>
        %tap_at = offset %f, %tap_index : tile<ptr<f32>>, tile<i32> -> tile<ptr<f32>>
        %tap, %t1 = load_ptr_tko weak %tap_at : tile<ptr<f32>> -> tile<f32>, token
        %tap1 = reshape %tap : tile<f32> -> tile<1x1xf32>
        %taps = broadcast %tap1 : tile<1x1xf32> -> tile<8x32xf32>
        %next = fma %window, %taps, %partial : !values
        continue %next : !values
      }
      continue %through : !values
    }

    %out_matrix = make_tensor_view %out, shape = [%height, %width], strides = [%width, 1]
        : tile<i32> -> !matrix
    %out_tiles = make_partition_view %out_matrix : !tiles
    %stored = store_view_tko weak %sum, %out_tiles[%row, %column]
        : !values, !tiles, tile<i32> -> token
    return
  }
}
