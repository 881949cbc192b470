// A k by k convolution about the middle tap, which keeps the size of the image. Pixels outside it
// read as 0. Each block makes 16 by 16 outputs.
!matrix = tensor_view<?x?xf32, strides=[?,1]>
!tiles = partition_view<tile=(16x16), !matrix>
!values = tile<16x16xf32>
!indices = tile<16x16xi32>
!mask = tile<16x16xi1>
!pointers = tile<16x16xptr<f32>>

cuda_tile.module @stencil {
  entry @gaussian_blur(%x: tile<ptr<f32>>, %f: tile<ptr<f32>>, %out: tile<ptr<f32>>, %h: tile<i32>,
                       %w: tile<i32>, %k: tile<i32>) {
    %row, %column, %bz = get_tile_block_id : tile<i32>
    %c0 = constant <i32: 0> : tile<i32>
    %c1 = constant <i32: 1> : tile<i32>
    %c2 = constant <i32: 2> : tile<i32>
    %c16 = constant <i32: 16> : tile<i32>
    %lane = iota : tile<16xi32>
    %first_i = muli %row, %c16 : tile<i32>
    %first_i1 = reshape %first_i : tile<i32> -> tile<1xi32>
    %first_is = broadcast %first_i1 : tile<1xi32> -> tile<16xi32>
    %i_line = addi %first_is, %lane : tile<16xi32>
    %i_line1 = reshape %i_line : tile<16xi32> -> tile<16x1xi32>
    %i = broadcast %i_line1 : tile<16x1xi32> -> !indices
    %first_j = muli %column, %c16 : tile<i32>
    %first_j1 = reshape %first_j : tile<i32> -> tile<1xi32>
    %first_js = broadcast %first_j1 : tile<1xi32> -> tile<16xi32>
    %j_line = addi %first_js, %lane : tile<16xi32>
    %j_line1 = reshape %j_line : tile<16xi32> -> tile<1x16xi32>
    %j = broadcast %j_line1 : tile<1x16xi32> -> !indices
    %h1 = reshape %h : tile<i32> -> tile<1x1xi32>
    %hs = broadcast %h1 : tile<1x1xi32> -> !indices
    %w1 = reshape %w : tile<i32> -> tile<1x1xi32>
    %ws = broadcast %w1 : tile<1x1xi32> -> !indices
    %x1 = reshape %x : tile<ptr<f32>> -> tile<1x1xptr<f32>>
    %xs = broadcast %x1 : tile<1x1xptr<f32>> -> !pointers
    %radius = divi %k, %c2 signed : tile<i32>

    // Compared as unsigned, a negative coordinate is too large, so one test guards both edges.
    %zeros = constant <f32: 0.0> : !values
    %sum = for %s in (%c0 to %k, step %c1) : tile<i32> iter_values(%above = %zeros) -> (!values) {
      %down = subi %s, %radius : tile<i32>
      %down1 = reshape %down : tile<i32> -> tile<1x1xi32>
      %downs = broadcast %down1 : tile<1x1xi32> -> !indices
      %source_i = addi %i, %downs : !indices
      %in_rows = cmpi less_than %source_i, %hs, unsigned : !indices -> !mask
      %row_start = muli %source_i, %ws : !indices
      %through = for %t in (%c0 to %k, step %c1) : tile<i32>
          iter_values(%partial = %above) -> (!values) {
        %across = subi %t, %radius : tile<i32>
        %across1 = reshape %across : tile<i32> -> tile<1x1xi32>
        %acrosses = broadcast %across1 : tile<1x1xi32> -> !indices
        %source_j = addi %j, %acrosses : !indices
        %in_columns = cmpi less_than %source_j, %ws, unsigned : !indices -> !mask
        %inside = andi %in_rows, %in_columns : !mask
        %index = addi %row_start, %source_j : !indices
        %x_at = offset %xs, %index : !pointers, !indices -> !pointers
        %window, %t0 = load_ptr_tko weak %x_at, %inside, %zeros
            : !pointers, !mask, !values -> !values, token
        %tap_row = muli %s, %k : tile<i32>
        %tap_index = addi %tap_row, %t : tile<i32>
        %tap_at = offset %f, %tap_index : tile<ptr<f32>>, tile<i32> -> tile<ptr<f32>>
        %tap, %t1 = load_ptr_tko weak %tap_at : tile<ptr<f32>> -> tile<f32>, token
        %tap1 = reshape %tap : tile<f32> -> tile<1x1xf32>
        %taps = broadcast %tap1 : tile<1x1xf32> -> tile<16x16xf32>
        %next = fma %window, %taps, %partial : !values
        continue %next : !values
      }
      continue %through : !values
    }

    %out_matrix = make_tensor_view %out, shape = [%h, %w], strides = [%w, 1] : tile<i32> -> !matrix
    %out_tiles = make_partition_view %out_matrix : !tiles
    %stored = store_view_tko weak %sum, %out_tiles[%row, %column]
        : !values, !tiles, tile<i32> -> token
    return
  }
}
