// s[h, j] = inv_sqrt_d k_scale[h, j] (q[h] . k[h, j]): one step of decoding against keys cached as
// i8, with a scale for each. Each block scores 32 keys of one head.
!rows = !cuda_tile.tensor_view<?x?xf32, strides=[?,1]>
!cache = !cuda_tile.tensor_view<?x?x?xi8, strides=[?,?,1]>
!q_tiles = !cuda_tile.partition_view<tile=(1x16), padding_value = zero, !rows>
!k_tiles = !cuda_tile.partition_view<tile=(1x32x16), padding_value = zero, !cache>
!key_tiles = !cuda_tile.partition_view<tile=(1x32), !rows>

cuda_tile.module @multihead {
  entry @kv_scores(%q: tile<ptr<f32>>, %k: tile<ptr<i8>>, %k_scale: tile<ptr<f32>>,
                   %s: tile<ptr<f32>>,
                   %heads: tile<i32>, %seq: tile<i32>, %d: tile<i32>, %inv_sqrt_d: tile<f32>) {
    %band, %head, %bz = get_tile_block_id : tile<i32>
    %head_size = muli %seq, %d : tile<i32>
    %q_rows = make_tensor_view %q, shape = [%heads, %d], strides = [%d, 1] : tile<i32> -> !rows
    %k_cache = make_tensor_view %k, shape = [%heads, %seq, %d], strides = [%head_size, %d, 1] : tile<i32> -> !cache
    %scale_rows = make_tensor_view %k_scale, shape = [%heads, %seq], strides = [%seq, 1] : tile<i32> -> !rows
    %s_rows = make_tensor_view %s, shape = [%heads, %seq], strides = [%seq, 1] : tile<i32> -> !rows
    %q_tiles = make_partition_view %q_rows : !q_tiles
    %k_tiles = make_partition_view %k_cache : !k_tiles
    %scale_tiles = make_partition_view %scale_rows : !key_tiles
    %s_tiles = make_partition_view %s_rows : !key_tiles
    %layers, %steps = get_index_space_shape %q_tiles : !q_tiles -> tile<i32>

    %c0 = constant <i32: 0> : tile<i32>
    %c1 = constant <i32: 1> : tile<i32>
    %zeros = constant <f32: 0.0> : tile<32x16xf32>
    %lane_sums = for %step in (%c0 to %steps, step %c1) : tile<i32> iter_values(%partial = %zeros) -> (tile<32x16xf32>) {
      %query, %t0 = load_view_tko weak %q_tiles[%head, %step] : !q_tiles, tile<i32> -> tile<1x16xf32>, token
      %queries = broadcast %query : tile<1x16xf32> -> tile<32x16xf32>
      %codes1, %t1 = load_view_tko weak %k_tiles[%head, %band, %step] : !k_tiles, tile<i32> -> tile<1x32x16xi8>, token
      %codes = reshape %codes1 : tile<1x32x16xi8> -> tile<32x16xi8>
      %keys = itof %codes signed : tile<32x16xi8> -> tile<32x16xf32>
      %next = fma %queries, %keys, %partial : tile<32x16xf32>
      continue %next : tile<32x16xf32>
    }
    %dots = reduce %lane_sums dim=1 identities=[0.0 : f32] : tile<32x16xf32> -> tile<32xf32>
      (%lhs: tile<f32>, %rhs: tile<f32>) {
        %both = addf %lhs, %rhs : tile<f32>
        yield %both : tile<f32>
      }
    %dots1 = reshape %dots : tile<32xf32> -> tile<1x32xf32>

    %scales, %t2 = load_view_tko weak %scale_tiles[%head, %band] : !key_tiles, tile<i32> -> tile<1x32xf32>, token
    %restored = mulf %dots1, %scales : tile<1x32xf32>
    %inv_sqrt_d1 = reshape %inv_sqrt_d : tile<f32> -> tile<1x1xf32>
    %factors = broadcast %inv_sqrt_d1 : tile<1x1xf32> -> tile<1x32xf32>
    %score = mulf %restored, %factors : tile<1x32xf32>
    %t3 = store_view_tko weak %score, %s_tiles[%head, %band] : tile<1x32xf32>, !key_tiles, tile<i32> -> token
    return
  }
}
