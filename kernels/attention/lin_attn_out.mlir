// out = phi(q) s, with each row divided by that row of phi(q) z[:, 0]. phi is elu + 1, as in
// lin_attn_s. Each block makes one 32 by 32 tile of out.
!matrix = !cuda_tile.tensor_view<?x?xf32, strides=[?,1]>
!column = !cuda_tile.tensor_view<?xf32, strides=[?]>
!q_tiles = !cuda_tile.partition_view<tile=(32x16), padding_value = neg_inf, !matrix>
!s_tiles = !cuda_tile.partition_view<tile=(16x32), padding_value = zero, !matrix>
!z_tiles = !cuda_tile.partition_view<tile=(16), padding_value = zero, !column>
!out_tiles = !cuda_tile.partition_view<tile=(32x32), !matrix>

cuda_tile.module @attention {
  entry @lin_attn_out(%q: tile<ptr<f32>>, %s: tile<ptr<f32>>, %z: tile<ptr<f32>>,
                      %out: tile<ptr<f32>>,
                      %m: tile<i32>, %d: tile<i32>) {
    %row, %column, %bz = get_tile_block_id : tile<i32>
    %q_matrix = make_tensor_view %q, shape = [%m, %d], strides = [%d, 1] : tile<i32> -> !matrix
    %s_matrix = make_tensor_view %s, shape = [%d, %d], strides = [%d, 1] : tile<i32> -> !matrix
    %z_column = make_tensor_view %z, shape = [%d], strides = [%d] : tile<i32> -> !column
    %out_matrix = make_tensor_view %out, shape = [%m, %d], strides = [%d, 1] : tile<i32> -> !matrix
    %q_tiles = make_partition_view %q_matrix : !q_tiles
    %s_tiles = make_partition_view %s_matrix : !s_tiles
    %z_tiles = make_partition_view %z_column : !z_tiles
    %out_tiles = make_partition_view %out_matrix : !out_tiles
    %rows, %steps = get_index_space_shape %q_tiles : !q_tiles -> tile<i32>

    %knee = constant <f32: 0.0> : tile<32x16xf32>
    %c0 = constant <i32: 0> : tile<i32>
    %c1 = constant <i32: 1> : tile<i32>
    %no_mix = constant <f32: 0.0> : tile<32x32xf32>
    %no_total = constant <f32: 0.0> : tile<32x16xf32>
    %mix, %lane_totals = for %step in (%c0 to %steps, step %c1) : tile<i32>
        iter_values(%old_mix = %no_mix, %old_total = %no_total) -> (tile<32x32xf32>, tile<32x16xf32>) {
      %queries, %t0 = load_view_tko weak %q_tiles[%row, %step] : !q_tiles, tile<i32> -> tile<32x16xf32>, token
      %above = maxf %queries, %knee propagate_nan : tile<32x16xf32>
      %below = minf %queries, %knee propagate_nan : tile<32x16xf32>
      %curve = exp %below : tile<32x16xf32>
      %phi = addf %above, %curve : tile<32x16xf32>
      %state, %t1 = load_view_tko weak %s_tiles[%step, %column] : !s_tiles, tile<i32> -> tile<16x32xf32>, token
      %new_mix = mmaf %phi, %state, %old_mix : tile<32x16xf32>, tile<16x32xf32>, tile<32x32xf32>
      %mass, %t2 = load_view_tko weak %z_tiles[%step] : !z_tiles, tile<i32> -> tile<16xf32>, token
      %mass_row = reshape %mass : tile<16xf32> -> tile<1x16xf32>
      %masses = broadcast %mass_row : tile<1x16xf32> -> tile<32x16xf32>
      %new_total = fma %phi, %masses, %old_total : tile<32x16xf32>
      continue %new_mix, %new_total : tile<32x32xf32>, tile<32x16xf32>
    }
    %total = reduce %lane_totals dim=1 identities=[0.0 : f32] : tile<32x16xf32> -> tile<32xf32>
      (%lhs: tile<f32>, %rhs: tile<f32>) {
        %both = addf %lhs, %rhs : tile<f32>
        yield %both : tile<f32>
      }
    %total_column = reshape %total : tile<32xf32> -> tile<32x1xf32>
    %totals = broadcast %total_column : tile<32x1xf32> -> tile<32x32xf32>
    %mean = divf %mix, %totals : tile<32x32xf32>
    %t3 = store_view_tko weak %mean, %out_tiles[%row, %column] : tile<32x32xf32>, !out_tiles, tile<i32> -> token
    return
  }
}
