// out = a b in the MXFP8 format: e4m3 operands, with a power-of-two scale for each run of 32 along
// k. Each block makes one 16 by 32 tile of out, two runs at a time. Needs sm_100.
!operand = tensor_view<?x?xf8E4M3FN, strides=[?,1]>
!scales = tensor_view<?x?xf8E8M0FNU, strides=[?,1]>
!product = tensor_view<?x?xf32, strides=[?,1]>
!a_tiles = partition_view<tile=(16x64), !operand>
!b_tiles = partition_view<tile=(64x32), !operand>
!sa_tiles = partition_view<tile=(16x2), !scales>
!sb_tiles = partition_view<tile=(2x32), !scales>
!out_tiles = partition_view<tile=(16x32), !product>
!sums = tile<16x32xf32>

cuda_tile.module @matrix {
  entry @mmaf_scaled(%a: tile<ptr<f8E4M3FN>>, %b: tile<ptr<f8E4M3FN>>, %sa: tile<ptr<f8E8M0FNU>>,
                     %sb: tile<ptr<f8E8M0FNU>>, %out: tile<ptr<f32>>, %m: tile<i32>, %k: tile<i32>,
                     %n: tile<i32>, %runs: tile<i32>) {
    %row, %column, %bz = get_tile_block_id : tile<i32>
    %a_matrix = make_tensor_view %a, shape = [%m, %k], strides = [%k, 1] : tile<i32> -> !operand
    %a_tiles = make_partition_view %a_matrix : !a_tiles
    %b_matrix = make_tensor_view %b, shape = [%k, %n], strides = [%n, 1] : tile<i32> -> !operand
    %b_tiles = make_partition_view %b_matrix : !b_tiles
    %sa_matrix = make_tensor_view %sa, shape = [%m, %runs], strides = [%runs, 1]
        : tile<i32> -> !scales
    %sa_tiles = make_partition_view %sa_matrix : !sa_tiles
    %sb_matrix = make_tensor_view %sb, shape = [%runs, %n], strides = [%n, 1] : tile<i32> -> !scales
    %sb_tiles = make_partition_view %sb_matrix : !sb_tiles
    %rows, %steps = get_index_space_shape %a_tiles : !a_tiles -> tile<i32>

    %c0 = constant <i32: 0> : tile<i32>
    %c1 = constant <i32: 1> : tile<i32>
    %zeros = constant <f32: 0.0> : !sums
    %sum = for %step in (%c0 to %steps, step %c1) : tile<i32>
        iter_values(%partial = %zeros) -> (!sums) {
      %left, %t0 = load_view_tko weak %a_tiles[%row, %step]
          : !a_tiles, tile<i32> -> tile<16x64xf8E4M3FN>, token
      %right, %t1 = load_view_tko weak %b_tiles[%step, %column]
          : !b_tiles, tile<i32> -> tile<64x32xf8E4M3FN>, token
      %sl, %t2 = load_view_tko weak %sa_tiles[%row, %step]
          : !sa_tiles, tile<i32> -> tile<16x2xf8E8M0FNU>, token
      %sr, %t3 = load_view_tko weak %sb_tiles[%step, %column]
          : !sb_tiles, tile<i32> -> tile<2x32xf8E8M0FNU>, token
      %next = mmaf_scaled %left, %right, %partial, %sl, %sr
          : tile<16x64xf8E4M3FN>, tile<64x32xf8E4M3FN>, !sums,
            tile<16x2xf8E8M0FNU>, tile<2x32xf8E8M0FNU>
      continue %next : !sums
    }

    %out_matrix = make_tensor_view %out, shape = [%m, %n], strides = [%n, 1] : tile<i32> -> !product
    %out_tiles = make_partition_view %out_matrix : !out_tiles
    %t4 = store_view_tko weak %sum, %out_tiles[%row, %column]
        : !sums, !out_tiles, tile<i32> -> token
    return
  }
}
