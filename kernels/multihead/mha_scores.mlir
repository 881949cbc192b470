// s[h] = scale q_h k_h^T, where head h owns dk columns of each row of q and k. Each block scores 32
// queries against 32 keys of one head, through views that start at that head.
!matrix = !cuda_tile.tensor_view<?x?xf32, strides=[?,1]>
!q_tiles = !cuda_tile.partition_view<tile=(32x16), padding_value = zero, !matrix>
!k_tiles = !cuda_tile.partition_view<tile=(16x32), padding_value = zero, !matrix, dim_map=[1, 0]>
!s_tiles = !cuda_tile.partition_view<tile=(32x32), !matrix>

cuda_tile.module @multihead {
  entry @mha_scores(%q: tile<ptr<f32>>, %k: tile<ptr<f32>>, %s: tile<ptr<f32>>,
                    %n: tile<i32>, %dmodel: tile<i32>, %dk: tile<i32>, %scale: tile<f32>) {
    %row, %column, %head = get_tile_block_id : tile<i32>
    %first_feature = muli %head, %dk : tile<i32>
    %area = muli %n, %n : tile<i32>
    %first_score = muli %head, %area : tile<i32>
    %q_head = offset %q, %first_feature : tile<ptr<f32>>, tile<i32> -> tile<ptr<f32>>
    %k_head = offset %k, %first_feature : tile<ptr<f32>>, tile<i32> -> tile<ptr<f32>>
    %s_head = offset %s, %first_score : tile<ptr<f32>>, tile<i32> -> tile<ptr<f32>>
    %q_matrix = make_tensor_view %q_head, shape = [%n, %dk], strides = [%dmodel, 1] : tile<i32> -> !matrix
    %k_matrix = make_tensor_view %k_head, shape = [%n, %dk], strides = [%dmodel, 1] : tile<i32> -> !matrix
    %s_matrix = make_tensor_view %s_head, shape = [%n, %n], strides = [%n, 1] : tile<i32> -> !matrix
    %q_tiles = make_partition_view %q_matrix : !q_tiles
    %k_tiles = make_partition_view %k_matrix : !k_tiles
    %s_tiles = make_partition_view %s_matrix : !s_tiles
    %rows, %steps = get_index_space_shape %q_tiles : !q_tiles -> tile<i32>

    %c0 = constant <i32: 0> : tile<i32>
    %c1 = constant <i32: 1> : tile<i32>
    %zeros = constant <f32: 0.0> : tile<32x32xf32>
    %dots = for %step in (%c0 to %steps, step %c1) : tile<i32> iter_values(%partial = %zeros) -> (tile<32x32xf32>) {
      %queries, %t0 = load_view_tko weak %q_tiles[%row, %step] : !q_tiles, tile<i32> -> tile<32x16xf32>, token
      %keys, %t1 = load_view_tko weak %k_tiles[%step, %column] : !k_tiles, tile<i32> -> tile<16x32xf32>, token
      %next = mmaf %queries, %keys, %partial : tile<32x16xf32>, tile<16x32xf32>, tile<32x32xf32>
      continue %next : tile<32x32xf32>
    }
    %scale1 = reshape %scale : tile<f32> -> tile<1x1xf32>
    %scales = broadcast %scale1 : tile<1x1xf32> -> tile<32x32xf32>
    %score = mulf %dots, %scales : tile<32x32xf32>
    %t2 = store_view_tko weak %score, %s_tiles[%row, %column] : tile<32x32xf32>, !s_tiles, tile<i32> -> token
    return
  }
}
