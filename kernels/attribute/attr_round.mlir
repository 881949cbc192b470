// Interval arithmetic in f32. Each block of 128 lanes fills six segments: x + y, x y and x / y,
// each rounded down and then up.
!matrix = tensor_view<?x128xf32, strides=[128,1]>
!rows = partition_view<tile=(1x128), !matrix>
!run = tile<1x128xf32>
!results = tensor_view<?x768xf32, strides=[768,1]>
!segments = partition_view<tile=(1x128), !results>

cuda_tile.module @attribute {
  entry @attr_round(%x: tile<ptr<f32>>, %y: tile<ptr<f32>>, %out: tile<ptr<f32>>,
                    %blocks: tile<i32>) {
    %block, %by, %bz = get_tile_block_id : tile<i32>
    %x_matrix = make_tensor_view %x, shape = [%blocks, 128], strides = [128, 1] : tile<i32> -> !matrix
    %x_tiles = make_partition_view %x_matrix : !rows
    %c0 = constant <i32: 0> : tile<i32>
    %left, %t0 = load_view_tko weak %x_tiles[%block, %c0] : !rows, tile<i32> -> !run, token
    %y_matrix = make_tensor_view %y, shape = [%blocks, 128], strides = [128, 1] : tile<i32> -> !matrix
    %y_tiles = make_partition_view %y_matrix : !rows
    %right, %t1 = load_view_tko weak %y_tiles[%block, %c0] : !rows, tile<i32> -> !run, token
    %out_matrix = make_tensor_view %out, shape = [%blocks, 768], strides = [768, 1] : tile<i32> -> !results
    %out_tiles = make_partition_view %out_matrix : !segments

    %sum_down = addf %left, %right rounding<negative_inf> : !run
    %t2 = store_view_tko weak %sum_down, %out_tiles[%block, %c0] : !run, !segments, tile<i32> -> token

    %sum_up = addf %left, %right rounding<positive_inf> : !run
    %c1 = constant <i32: 1> : tile<i32>
    %t3 = store_view_tko weak %sum_up, %out_tiles[%block, %c1] : !run, !segments, tile<i32> -> token

    %product_down = mulf %left, %right rounding<negative_inf> : !run
    %c2 = constant <i32: 2> : tile<i32>
    %t4 = store_view_tko weak %product_down, %out_tiles[%block, %c2] : !run, !segments, tile<i32> -> token

    %product_up = mulf %left, %right rounding<positive_inf> : !run
    %c3 = constant <i32: 3> : tile<i32>
    %t5 = store_view_tko weak %product_up, %out_tiles[%block, %c3] : !run, !segments, tile<i32> -> token

    %quotient_down = divf %left, %right rounding<negative_inf> : !run
    %c4 = constant <i32: 4> : tile<i32>
    %t6 = store_view_tko weak %quotient_down, %out_tiles[%block, %c4] : !run, !segments, tile<i32> -> token

    %quotient_up = divf %left, %right rounding<positive_inf> : !run
    %c5 = constant <i32: 5> : tile<i32>
    %t7 = store_view_tko weak %quotient_up, %out_tiles[%block, %c5] : !run, !segments, tile<i32> -> token
    return
  }
}
