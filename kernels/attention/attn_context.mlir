// o = p v: the rows of v, mixed by the weights of each query. Each block makes 32 features of 32
// queries.
!matrix = !cuda_tile.tensor_view<?x?xf32, strides=[?,1]>
!p_tiles = !cuda_tile.partition_view<tile=(32x16), padding_value = zero, !matrix>
!v_tiles = !cuda_tile.partition_view<tile=(16x32), padding_value = zero, !matrix>
!o_tiles = !cuda_tile.partition_view<tile=(32x32), !matrix>

cuda_tile.module @attention {
  entry @attn_context(%p: tile<ptr<f32>>, %v: tile<ptr<f32>>, %o: tile<ptr<f32>>,
                      %m: tile<i32>, %n: tile<i32>, %d: tile<i32>) {
    %row, %column, %bz = get_tile_block_id : tile<i32>
    %p_matrix = make_tensor_view %p, shape = [%m, %n], strides = [%n, 1] : tile<i32> -> !matrix
    %v_matrix = make_tensor_view %v, shape = [%n, %d], strides = [%d, 1] : tile<i32> -> !matrix
    %o_matrix = make_tensor_view %o, shape = [%m, %d], strides = [%d, 1] : tile<i32> -> !matrix
    %p_tiles = make_partition_view %p_matrix : !p_tiles
    %v_tiles = make_partition_view %v_matrix : !v_tiles
    %o_tiles = make_partition_view %o_matrix : !o_tiles
    %rows, %steps = get_index_space_shape %p_tiles : !p_tiles -> tile<i32>

    %c0 = constant <i32: 0> : tile<i32>
    %c1 = constant <i32: 1> : tile<i32>
    %zeros = constant <f32: 0.0> : tile<32x32xf32>
    %context = for %step in (%c0 to %steps, step %c1) : tile<i32> iter_values(%partial = %zeros) -> (tile<32x32xf32>) {
      %weights, %t0 = load_view_tko weak %p_tiles[%row, %step] : !p_tiles, tile<i32> -> tile<32x16xf32>, token
      %values, %t1 = load_view_tko weak %v_tiles[%step, %column] : !v_tiles, tile<i32> -> tile<16x32xf32>, token
      %next = mmaf %weights, %values, %partial : tile<32x16xf32>, tile<16x32xf32>, tile<32x32xf32>
      continue %next : tile<32x32xf32>
    }
    %t2 = store_view_tko weak %context, %o_tiles[%row, %column] : tile<32x32xf32>, !o_tiles, tile<i32> -> token
    return
  }
}
