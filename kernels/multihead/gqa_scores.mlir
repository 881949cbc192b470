// scores[h] = scale q[h] k[h / group]^T: each of the hkv key heads serves a group of query heads.
// Each block scores 32 queries against 32 keys of one head.
!heads = !cuda_tile.tensor_view<?x?x?xf32, strides=[?,?,1]>
!q_tiles = !cuda_tile.partition_view<tile=(1x32x16), padding_value = zero, !heads>
!k_tiles = !cuda_tile.partition_view<tile=(1x16x32), padding_value = zero, !heads, dim_map=[0, 2, 1]>
!score_tiles = !cuda_tile.partition_view<tile=(1x32x32), !heads>

cuda_tile.module @multihead {
  entry @gqa_scores(%q: tile<ptr<f32>>, %k: tile<ptr<f32>>, %scores: tile<ptr<f32>>,
                    %hkv: tile<i32>, %group: tile<i32>, %s: tile<i32>, %d: tile<i32>,
                    %scale: tile<f32>) {
    %row, %column, %head = get_tile_block_id : tile<i32>
    %shared_head = divi %head, %group signed : tile<i32>
    %hq = muli %hkv, %group : tile<i32>
    %head_size = muli %s, %d : tile<i32>
    %area = muli %s, %s : tile<i32>
    %q_heads = make_tensor_view %q, shape = [%hq, %s, %d], strides = [%head_size, %d, 1] : tile<i32> -> !heads
    %k_heads = make_tensor_view %k, shape = [%hkv, %s, %d], strides = [%head_size, %d, 1] : tile<i32> -> !heads
    %score_heads = make_tensor_view %scores, shape = [%hq, %s, %s], strides = [%area, %s, 1] : tile<i32> -> !heads
    %q_tiles = make_partition_view %q_heads : !q_tiles
    %k_tiles = make_partition_view %k_heads : !k_tiles
    %score_tiles = make_partition_view %score_heads : !score_tiles
    %layers, %rows, %steps = get_index_space_shape %q_tiles : !q_tiles -> tile<i32>

    %c0 = constant <i32: 0> : tile<i32>
    %c1 = constant <i32: 1> : tile<i32>
    %zeros = constant <f32: 0.0> : tile<32x32xf32>
    %dots = for %step in (%c0 to %steps, step %c1) : tile<i32> iter_values(%partial = %zeros) -> (tile<32x32xf32>) {
      %queries1, %t0 = load_view_tko weak %q_tiles[%head, %row, %step] : !q_tiles, tile<i32> -> tile<1x32x16xf32>, token
      %queries = reshape %queries1 : tile<1x32x16xf32> -> tile<32x16xf32>
      %keys1, %t1 = load_view_tko weak %k_tiles[%shared_head, %step, %column] : !k_tiles, tile<i32> -> tile<1x16x32xf32>, token
      %keys = reshape %keys1 : tile<1x16x32xf32> -> tile<16x32xf32>
      %next = mmaf %queries, %keys, %partial : tile<32x16xf32>, tile<16x32xf32>, tile<32x32xf32>
      continue %next : tile<32x32xf32>
    }
    %scale1 = reshape %scale : tile<f32> -> tile<1x1xf32>
    %scales = broadcast %scale1 : tile<1x1xf32> -> tile<32x32xf32>
    %score = mulf %dots, %scales : tile<32x32xf32>
    %score1 = reshape %score : tile<32x32xf32> -> tile<1x32x32xf32>
    %t2 = store_view_tko weak %score1, %score_tiles[%head, %row, %column] : tile<1x32x32xf32>, !score_tiles, tile<i32> -> token
    return
  }
}
