// o[h] = sum(p[h, j] v_scale[h, j] v[h, j]): one step of decoding against values cached as i8, with
// a scale for each. Each block makes 32 features of one head.
!rows = !cuda_tile.tensor_view<?x?xf32, strides=[?,1]>
!cache = !cuda_tile.tensor_view<?x?x?xi8, strides=[?,?,1]>
!weight_tiles = !cuda_tile.partition_view<tile=(1x16), padding_value = zero, !rows>
!v_tiles = !cuda_tile.partition_view<tile=(1x16x32), padding_value = zero, !cache>
!o_tiles = !cuda_tile.partition_view<tile=(1x32), !rows>

cuda_tile.module @multihead {
  entry @kv_context(%p: tile<ptr<f32>>, %v: tile<ptr<i8>>, %v_scale: tile<ptr<f32>>,
                    %o: tile<ptr<f32>>,
                    %heads: tile<i32>, %seq: tile<i32>, %d: tile<i32>) {
    %band, %head, %bz = get_tile_block_id : tile<i32>
    %head_size = muli %seq, %d : tile<i32>
    %p_rows = make_tensor_view %p, shape = [%heads, %seq], strides = [%seq, 1] : tile<i32> -> !rows
    %v_cache = make_tensor_view %v, shape = [%heads, %seq, %d], strides = [%head_size, %d, 1] : tile<i32> -> !cache
    %scale_rows = make_tensor_view %v_scale, shape = [%heads, %seq], strides = [%seq, 1] : tile<i32> -> !rows
    %o_rows = make_tensor_view %o, shape = [%heads, %d], strides = [%d, 1] : tile<i32> -> !rows
    %p_tiles = make_partition_view %p_rows : !weight_tiles
    %scale_tiles = make_partition_view %scale_rows : !weight_tiles
    %v_tiles = make_partition_view %v_cache : !v_tiles
    %o_tiles = make_partition_view %o_rows : !o_tiles
    %layers, %steps = get_index_space_shape %p_tiles : !weight_tiles -> tile<i32>

    %c0 = constant <i32: 0> : tile<i32>
    %c1 = constant <i32: 1> : tile<i32>
    %zeros = constant <f32: 0.0> : tile<16x32xf32>
    %lane_sums = for %step in (%c0 to %steps, step %c1) : tile<i32> iter_values(%partial = %zeros) -> (tile<16x32xf32>) {
      %share, %t0 = load_view_tko weak %p_tiles[%head, %step] : !weight_tiles, tile<i32> -> tile<1x16xf32>, token
      %scales, %t1 = load_view_tko weak %scale_tiles[%head, %step] : !weight_tiles, tile<i32> -> tile<1x16xf32>, token
      %weight = mulf %share, %scales : tile<1x16xf32>
      %weight_column = reshape %weight : tile<1x16xf32> -> tile<16x1xf32>
      %weights = broadcast %weight_column : tile<16x1xf32> -> tile<16x32xf32>
      %codes1, %t2 = load_view_tko weak %v_tiles[%head, %step, %band] : !v_tiles, tile<i32> -> tile<1x16x32xi8>, token
      %codes = reshape %codes1 : tile<1x16x32xi8> -> tile<16x32xi8>
      %values = itof %codes signed : tile<16x32xi8> -> tile<16x32xf32>
      %next = fma %weights, %values, %partial : tile<16x32xf32>
      continue %next : tile<16x32xf32>
    }
    %context = reduce %lane_sums dim=0 identities=[0.0 : f32] : tile<16x32xf32> -> tile<32xf32>
      (%lhs: tile<f32>, %rhs: tile<f32>) {
        %both = addf %lhs, %rhs : tile<f32>
        yield %both : tile<f32>
      }
    %context1 = reshape %context : tile<32xf32> -> tile<1x32xf32>
    %t3 = store_view_tko weak %context1, %o_tiles[%head, %band] : tile<1x32xf32>, !o_tiles, tile<i32> -> token
    return
  }
}
