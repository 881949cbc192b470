// o_h = p[h] v_h, where head h owns dk columns of each row of v and o, so the heads are merged as
// they are written. Each block makes 32 features of 32 queries of one head.
!matrix = !cuda_tile.tensor_view<?x?xf32, strides=[?,1]>
!p_tiles = !cuda_tile.partition_view<tile=(32x16), padding_value = zero, !matrix>
!v_tiles = !cuda_tile.partition_view<tile=(16x32), padding_value = zero, !matrix>
!o_tiles = !cuda_tile.partition_view<tile=(32x32), !matrix>

cuda_tile.module @multihead {
  entry @mha_context(%p: tile<ptr<f32>>, %v: tile<ptr<f32>>, %o: tile<ptr<f32>>,
                     %n: tile<i32>, %dmodel: tile<i32>, %dk: tile<i32>) {
    %row, %column, %head = get_tile_block_id : tile<i32>
    %area = muli %n, %n : tile<i32>
    %first_weight = muli %head, %area : tile<i32>
    %first_feature = muli %head, %dk : tile<i32>
    %p_head = offset %p, %first_weight : tile<ptr<f32>>, tile<i32> -> tile<ptr<f32>>
    %v_head = offset %v, %first_feature : tile<ptr<f32>>, tile<i32> -> tile<ptr<f32>>
    %o_head = offset %o, %first_feature : tile<ptr<f32>>, tile<i32> -> tile<ptr<f32>>
    %p_matrix = make_tensor_view %p_head, shape = [%n, %n], strides = [%n, 1] : tile<i32> -> !matrix
    %v_matrix = make_tensor_view %v_head, shape = [%n, %dk], strides = [%dmodel, 1] : tile<i32> -> !matrix
    %o_matrix = make_tensor_view %o_head, shape = [%n, %dk], strides = [%dmodel, 1] : tile<i32> -> !matrix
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
