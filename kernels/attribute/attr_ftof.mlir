// The rounding modes of ftof. Each block of 128 lanes fills eleven segments: the f64 x as an f32 in
// four modes; then the nearest f32 as a tf32 in three, and as an f16 and a bf16 in two each.
!matrix = tensor_view<?x128xf64, strides=[128,1]>
!rows = partition_view<tile=(1x128), !matrix>
!run = tile<1x128xf32>
!results = tensor_view<?x1408xf32, strides=[1408,1]>
!segments = partition_view<tile=(1x128), !results>

cuda_tile.module @attribute {
  entry @attr_ftof(%x: tile<ptr<f64>>, %out: tile<ptr<f32>>, %blocks: tile<i32>) {
    %block, %by, %bz = get_tile_block_id : tile<i32>
    %x_matrix = make_tensor_view %x, shape = [%blocks, 128], strides = [128, 1] : tile<i32> -> !matrix
    %x_tiles = make_partition_view %x_matrix : !rows
    %c0 = constant <i32: 0> : tile<i32>
    %value, %t0 = load_view_tko weak %x_tiles[%block, %c0] : !rows, tile<i32> -> tile<1x128xf64>, token
    %out_matrix = make_tensor_view %out, shape = [%blocks, 1408], strides = [1408, 1] : tile<i32> -> !results
    %out_tiles = make_partition_view %out_matrix : !segments

    %nearest = ftof %value : tile<1x128xf64> -> !run
    %t1 = store_view_tko weak %nearest, %out_tiles[%block, %c0] : !run, !segments, tile<i32> -> token

    %truncated = ftof %value rounding<zero> : tile<1x128xf64> -> !run
    %c1 = constant <i32: 1> : tile<i32>
    %t2 = store_view_tko weak %truncated, %out_tiles[%block, %c1] : !run, !segments, tile<i32> -> token

    %down = ftof %value rounding<negative_inf> : tile<1x128xf64> -> !run
    %c2 = constant <i32: 2> : tile<i32>
    %t3 = store_view_tko weak %down, %out_tiles[%block, %c2] : !run, !segments, tile<i32> -> token

    %up = ftof %value rounding<positive_inf> : tile<1x128xf64> -> !run
    %c3 = constant <i32: 3> : tile<i32>
    %t4 = store_view_tko weak %up, %out_tiles[%block, %c3] : !run, !segments, tile<i32> -> token

    %tf32_nearest = ftof %nearest : !run -> tile<1x128xtf32>
    %tf32_nearest_wide = ftof %tf32_nearest : tile<1x128xtf32> -> !run
    %c4 = constant <i32: 4> : tile<i32>
    %t5 = store_view_tko weak %tf32_nearest_wide, %out_tiles[%block, %c4]
        : !run, !segments, tile<i32> -> token

    %tf32_truncated = ftof %nearest rounding<zero> : !run -> tile<1x128xtf32>
    %tf32_truncated_wide = ftof %tf32_truncated : tile<1x128xtf32> -> !run
    %c5 = constant <i32: 5> : tile<i32>
    %t6 = store_view_tko weak %tf32_truncated_wide, %out_tiles[%block, %c5]
        : !run, !segments, tile<i32> -> token

    %tf32_away = ftof %nearest rounding<nearest_away> : !run -> tile<1x128xtf32>
    %tf32_away_wide = ftof %tf32_away : tile<1x128xtf32> -> !run
    %c6 = constant <i32: 6> : tile<i32>
    %t7 = store_view_tko weak %tf32_away_wide, %out_tiles[%block, %c6] : !run, !segments, tile<i32> -> token

    %f16_nearest = ftof %nearest : !run -> tile<1x128xf16>
    %f16_nearest_wide = ftof %f16_nearest : tile<1x128xf16> -> !run
    %c7 = constant <i32: 7> : tile<i32>
    %t8 = store_view_tko weak %f16_nearest_wide, %out_tiles[%block, %c7] : !run, !segments, tile<i32> -> token

    %f16_truncated = ftof %nearest rounding<zero> : !run -> tile<1x128xf16>
    %f16_truncated_wide = ftof %f16_truncated : tile<1x128xf16> -> !run
    %c8 = constant <i32: 8> : tile<i32>
    %t9 = store_view_tko weak %f16_truncated_wide, %out_tiles[%block, %c8]
        : !run, !segments, tile<i32> -> token

    %bf16_nearest = ftof %nearest : !run -> tile<1x128xbf16>
    %bf16_nearest_wide = ftof %bf16_nearest : tile<1x128xbf16> -> !run
    %c9 = constant <i32: 9> : tile<i32>
    %t10 = store_view_tko weak %bf16_nearest_wide, %out_tiles[%block, %c9]
        : !run, !segments, tile<i32> -> token

    %bf16_truncated = ftof %nearest rounding<zero> : !run -> tile<1x128xbf16>
    %bf16_truncated_wide = ftof %bf16_truncated : tile<1x128xbf16> -> !run
    %c10 = constant <i32: 10> : tile<i32>
    %t11 = store_view_tko weak %bf16_truncated_wide, %out_tiles[%block, %c10]
        : !run, !segments, tile<i32> -> token
    return
  }
}
