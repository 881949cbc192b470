// o[h] = p[h] v[h / group]: each of the hkv value heads serves a group of query heads. Each block
// makes 32 features of 32 queries of one head.
!heads = !cuda_tile.tensor_view<?x?x?xf32, strides=[?,?,1]>
!p_tiles = !cuda_tile.partition_view<tile=(1x32x16), padding_value = zero, !heads>
!v_tiles = !cuda_tile.partition_view<tile=(1x16x32), padding_value = zero, !heads>
!o_tiles = !cuda_tile.partition_view<tile=(1x32x32), !heads>

cuda_tile.module @multihead {
  entry @gqa_context(%p: tile<ptr<f32>>, %v: tile<ptr<f32>>, %o: tile<ptr<f32>>,
                     %hkv: tile<i32>, %group: tile<i32>, %s: tile<i32>, %d: tile<i32>) {
    %row, %column, %head = get_tile_block_id : tile<i32>
    %shared_head = divi %head, %group signed : tile<i32>
    %hq = muli %hkv, %group : tile<i32>
    %head_size = muli %s, %d : tile<i32>
    %area = muli %s, %s : tile<i32>
    %p_heads = make_tensor_view %p, shape = [%hq, %s, %s], strides = [%area, %s, 1] : tile<i32> -> !heads
    %v_heads = make_tensor_view %v, shape = [%hkv, %s, %d], strides = [%head_size, %d, 1] : tile<i32> -> !heads
    %o_heads = make_tensor_view %o, shape = [%hq, %s, %d], strides = [%head_size, %d, 1] : tile<i32> -> !heads
    %p_tiles = make_partition_view %p_heads : !p_tiles
    %v_tiles = make_partition_view %v_heads : !v_tiles
    %o_tiles = make_partition_view %o_heads : !o_tiles
    %layers, %rows, %steps = get_index_space_shape %p_tiles : !p_tiles -> tile<i32>

    %c0 = constant <i32: 0> : tile<i32>
    %c1 = constant <i32: 1> : tile<i32>
    %zeros = constant <f32: 0.0> : tile<32x32xf32>
    %context = for %step in (%c0 to %steps, step %c1) : tile<i32> iter_values(%partial = %zeros) -> (tile<32x32xf32>) {
      %weights1, %t0 = load_view_tko weak %p_tiles[%head, %row, %step] : !p_tiles, tile<i32> -> tile<1x32x16xf32>, token
      %weights = reshape %weights1 : tile<1x32x16xf32> -> tile<32x16xf32>
      %values1, %t1 = load_view_tko weak %v_tiles[%shared_head, %step, %column] : !v_tiles, tile<i32> -> tile<1x16x32xf32>, token
      %values = reshape %values1 : tile<1x16x32xf32> -> tile<16x32xf32>
      %next = mmaf %weights, %values, %partial : tile<32x16xf32>, tile<16x32xf32>, tile<32x32xf32>
      continue %next : tile<32x32xf32>
    }
    %context1 = reshape %context : tile<32x32xf32> -> tile<1x32x32xf32>
    %t2 = store_view_tko weak %context1, %o_tiles[%head, %row, %column] : tile<1x32x32xf32>, !o_tiles, tile<i32> -> token
    return
  }
}
