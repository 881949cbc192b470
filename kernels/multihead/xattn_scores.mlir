// s[h] = scale q_h k_h^T for m queries and n keys in f16, where head h owns dk columns of each row.
// The views split the heads off as an axis. Each block scores 32 queries against 32 keys of one
// head.
!operand = !cuda_tile.tensor_view<?x?x?xf16, strides=[?,?,1]>
!scores = !cuda_tile.tensor_view<?x?x?xf32, strides=[?,?,1]>
!q_tiles = !cuda_tile.partition_view<tile=(1x32x16), padding_value = zero, !operand>
!k_tiles = !cuda_tile.partition_view<tile=(1x16x32), padding_value = zero, !operand, dim_map=[0, 2, 1]>
!s_tiles = !cuda_tile.partition_view<tile=(1x32x32), !scores>

cuda_tile.module @multihead {
  entry @xattn_scores(%q: tile<ptr<f16>>, %k: tile<ptr<f16>>, %s: tile<ptr<f32>>,
                      %heads: tile<i32>, %m: tile<i32>, %n: tile<i32>, %dk: tile<i32>,
                      %scale: tile<f32>) {
    %row, %column, %head = get_tile_block_id : tile<i32>
    %dmodel = muli %heads, %dk : tile<i32>
    %area = muli %m, %n : tile<i32>
    %q_heads = make_tensor_view %q, shape = [%heads, %m, %dk], strides = [%dk, %dmodel, 1] : tile<i32> -> !operand
    %k_heads = make_tensor_view %k, shape = [%heads, %n, %dk], strides = [%dk, %dmodel, 1] : tile<i32> -> !operand
    %s_heads = make_tensor_view %s, shape = [%heads, %m, %n], strides = [%area, %n, 1] : tile<i32> -> !scores
    %q_tiles = make_partition_view %q_heads : !q_tiles
    %k_tiles = make_partition_view %k_heads : !k_tiles
    %s_tiles = make_partition_view %s_heads : !s_tiles
    %layers, %rows, %steps = get_index_space_shape %q_tiles : !q_tiles -> tile<i32>

    %c0 = constant <i32: 0> : tile<i32>
    %c1 = constant <i32: 1> : tile<i32>
    %zeros = constant <f32: 0.0> : tile<32x32xf32>
    %dots = for %step in (%c0 to %steps, step %c1) : tile<i32> iter_values(%partial = %zeros) -> (tile<32x32xf32>) {
      %queries1, %t0 = load_view_tko weak %q_tiles[%head, %row, %step] : !q_tiles, tile<i32> -> tile<1x32x16xf16>, token
      %queries = reshape %queries1 : tile<1x32x16xf16> -> tile<32x16xf16>
      %keys1, %t1 = load_view_tko weak %k_tiles[%head, %step, %column] : !k_tiles, tile<i32> -> tile<1x16x32xf16>, token
      %keys = reshape %keys1 : tile<1x16x32xf16> -> tile<16x32xf16>
      %next = mmaf %queries, %keys, %partial : tile<32x16xf16>, tile<16x32xf16>, tile<32x32xf32>
      continue %next : tile<32x32xf32>
    }
    %scale1 = reshape %scale : tile<f32> -> tile<1x1xf32>
    %scales = broadcast %scale1 : tile<1x1xf32> -> tile<32x32xf32>
    %score = mulf %dots, %scales : tile<32x32xf32>
    %score1 = reshape %score : tile<32x32xf32> -> tile<1x32x32xf32>
    %t2 = store_view_tko weak %score1, %s_tiles[%head, %row, %column] : tile<1x32x32xf32>, !s_tiles, tile<i32> -> token
    return
  }
}
