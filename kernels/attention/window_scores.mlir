// s = scale q keys^T where key j is at most w from query i, on either side, and minus infinity
// elsewhere. Each block scores 32 queries against 32 keys.
!matrix = !cuda_tile.tensor_view<?x?xf32, strides=[?,1]>
!q_tiles = !cuda_tile.partition_view<tile=(32x16), padding_value = zero, !matrix>
!key_tiles = !cuda_tile.partition_view<tile=(16x32), padding_value = zero, !matrix, dim_map=[1, 0]>
!s_tiles = !cuda_tile.partition_view<tile=(32x32), !matrix>

cuda_tile.module @attention {
  entry @window_scores(%q: tile<ptr<f32>>, %keys: tile<ptr<f32>>, %s: tile<ptr<f32>>,
                       %m: tile<i32>, %k: tile<i32>, %n: tile<i32>, %scale: tile<f32>,
                       %w: tile<i32>) {
    %row, %column, %bz = get_tile_block_id : tile<i32>
    %q_matrix = make_tensor_view %q, shape = [%m, %k], strides = [%k, 1] : tile<i32> -> !matrix
    %key_matrix = make_tensor_view %keys, shape = [%n, %k], strides = [%k, 1] : tile<i32> -> !matrix
    %s_matrix = make_tensor_view %s, shape = [%m, %n], strides = [%n, 1] : tile<i32> -> !matrix
    %q_tiles = make_partition_view %q_matrix : !q_tiles
    %key_tiles = make_partition_view %key_matrix : !key_tiles
    %s_tiles = make_partition_view %s_matrix : !s_tiles
    %rows, %steps = get_index_space_shape %q_tiles : !q_tiles -> tile<i32>

    %c0 = constant <i32: 0> : tile<i32>
    %c1 = constant <i32: 1> : tile<i32>
    %zeros = constant <f32: 0.0> : tile<32x32xf32>
    %dots = for %step in (%c0 to %steps, step %c1) : tile<i32> iter_values(%partial = %zeros) -> (tile<32x32xf32>) {
      %left, %t0 = load_view_tko weak %q_tiles[%row, %step] : !q_tiles, tile<i32> -> tile<32x16xf32>, token
      %right, %t1 = load_view_tko weak %key_tiles[%step, %column] : !key_tiles, tile<i32> -> tile<16x32xf32>, token
      %next = mmaf %left, %right, %partial : tile<32x16xf32>, tile<16x32xf32>, tile<32x32xf32>
      continue %next : tile<32x32xf32>
    }
    %scale1 = reshape %scale : tile<f32> -> tile<1x1xf32>
    %scales = broadcast %scale1 : tile<1x1xf32> -> tile<32x32xf32>
    %score = mulf %dots, %scales : tile<32x32xf32>

    // i - j is how far the tile lies below the diagonal, plus the same within the tile.
    %c32 = constant <i32: 32> : tile<i32>
    %tiles_below = subi %row, %column : tile<i32>
    %below = muli %tiles_below, %c32 : tile<i32>
    %below1 = reshape %below : tile<i32> -> tile<1x1xi32>
    %corner = broadcast %below1 : tile<1x1xi32> -> tile<32x32xi32>
    %lane = iota : tile<32xi32>
    %lane_column = reshape %lane : tile<32xi32> -> tile<32x1xi32>
    %down = broadcast %lane_column : tile<32x1xi32> -> tile<32x32xi32>
    %lane_row = reshape %lane : tile<32xi32> -> tile<1x32xi32>
    %across = broadcast %lane_row : tile<1x32xi32> -> tile<32x32xi32>
    %within = subi %down, %across : tile<32x32xi32>
    %distance = addi %corner, %within : tile<32x32xi32>

    %gap = absi %distance : tile<32x32xi32>
    %w1 = reshape %w : tile<i32> -> tile<1x1xi32>
    %reach = broadcast %w1 : tile<1x1xi32> -> tile<32x32xi32>
    %is_near = cmpi less_than_or_equal %gap, %reach, signed : tile<32x32xi32> -> tile<32x32xi1>
    %hidden = constant <f32: 0xFF800000> : tile<32x32xf32>
    %masked = select %is_near, %score, %hidden : tile<32x32xi1>, tile<32x32xf32>
    %t2 = store_view_tko weak %masked, %s_tiles[%row, %column] : tile<32x32xf32>, !s_tiles, tile<i32> -> token
    return
  }
}
