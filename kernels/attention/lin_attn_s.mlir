// s = phi(k)^T v, the state of linear attention. phi is elu + 1, written as max(x, 0) + exp(min(x,
// 0)) so that no lane overflows. Each block makes one 32 by 32 tile of s.
!matrix = !cuda_tile.tensor_view<?x?xf32, strides=[?,1]>
!k_tiles = !cuda_tile.partition_view<tile=(32x16), padding_value = neg_inf, !matrix, dim_map=[1, 0]>
!v_tiles = !cuda_tile.partition_view<tile=(16x32), padding_value = zero, !matrix>
!s_tiles = !cuda_tile.partition_view<tile=(32x32), !matrix>

cuda_tile.module @attention {
  entry @lin_attn_s(%k: tile<ptr<f32>>, %v: tile<ptr<f32>>, %s: tile<ptr<f32>>,
                    %m: tile<i32>, %d: tile<i32>) {
    %row, %column, %bz = get_tile_block_id : tile<i32>
    %k_matrix = make_tensor_view %k, shape = [%m, %d], strides = [%d, 1] : tile<i32> -> !matrix
    %v_matrix = make_tensor_view %v, shape = [%m, %d], strides = [%d, 1] : tile<i32> -> !matrix
    %s_matrix = make_tensor_view %s, shape = [%d, %d], strides = [%d, 1] : tile<i32> -> !matrix
    %k_tiles = make_partition_view %k_matrix : !k_tiles
    %v_tiles = make_partition_view %v_matrix : !v_tiles
    %s_tiles = make_partition_view %s_matrix : !s_tiles
    %rows, %steps = get_index_space_shape %k_tiles : !k_tiles -> tile<i32>

    %knee = constant <f32: 0.0> : tile<32x16xf32>
    %c0 = constant <i32: 0> : tile<i32>
    %c1 = constant <i32: 1> : tile<i32>
    %zeros = constant <f32: 0.0> : tile<32x32xf32>
    %state = for %step in (%c0 to %steps, step %c1) : tile<i32> iter_values(%partial = %zeros) -> (tile<32x32xf32>) {
      %keys, %t0 = load_view_tko weak %k_tiles[%row, %step] : !k_tiles, tile<i32> -> tile<32x16xf32>, token
      %above = maxf %keys, %knee propagate_nan : tile<32x16xf32>
      %below = minf %keys, %knee propagate_nan : tile<32x16xf32>
      %curve = exp %below : tile<32x16xf32>
      %phi = addf %above, %curve : tile<32x16xf32>
      %values, %t1 = load_view_tko weak %v_tiles[%step, %column] : !v_tiles, tile<i32> -> tile<16x32xf32>, token
      %next = mmaf %phi, %values, %partial : tile<32x16xf32>, tile<16x32xf32>, tile<32x32xf32>
      continue %next : tile<32x32xf32>
    }
    %t2 = store_view_tko weak %state, %s_tiles[%row, %column] : tile<32x32xf32>, !s_tiles, tile<i32> -> token
    return
  }
}
