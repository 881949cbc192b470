// Subnormals kept and flushed. Each block of 128 lanes fills four segments: x + y and x y, each
// without and with flush_to_zero, which flushes operands as well as results.
!matrix = tensor_view<?x128xf32, strides=[128,1]>
!rows = partition_view<tile=(1x128), !matrix>
!run = tile<1x128xf32>
!results = tensor_view<?x512xf32, strides=[512,1]>
!segments = partition_view<tile=(1x128), !results>

cuda_tile.module @attribute {
  entry @attr_ftz(%x: tile<ptr<f32>>, %y: tile<ptr<f32>>, %out: tile<ptr<f32>>, %blocks: tile<i32>) {
    %block, %by, %bz = get_tile_block_id : tile<i32>
    %x_matrix = make_tensor_view %x, shape = [%blocks, 128], strides = [128, 1] : tile<i32> -> !matrix
    %x_tiles = make_partition_view %x_matrix : !rows
    %c0 = constant <i32: 0> : tile<i32>
    %left, %t0 = load_view_tko weak %x_tiles[%block, %c0] : !rows, tile<i32> -> !run, token
    %y_matrix = make_tensor_view %y, shape = [%blocks, 128], strides = [128, 1] : tile<i32> -> !matrix
    %y_tiles = make_partition_view %y_matrix : !rows
    %right, %t1 = load_view_tko weak %y_tiles[%block, %c0] : !rows, tile<i32> -> !run, token
    %out_matrix = make_tensor_view %out, shape = [%blocks, 512], strides = [512, 1] : tile<i32> -> !results
    %out_tiles = make_partition_view %out_matrix : !segments

    %sum = addf %left, %right : !run
    %t2 = store_view_tko weak %sum, %out_tiles[%block, %c0] : !run, !segments, tile<i32> -> token

    %sum_flushed = addf %left, %right flush_to_zero : !run
    %c1 = constant <i32: 1> : tile<i32>
    %t3 = store_view_tko weak %sum_flushed, %out_tiles[%block, %c1] : !run, !segments, tile<i32> -> token

    %product = mulf %left, %right : !run
    %c2 = constant <i32: 2> : tile<i32>
    %t4 = store_view_tko weak %product, %out_tiles[%block, %c2] : !run, !segments, tile<i32> -> token

    %product_flushed = mulf %left, %right flush_to_zero : !run
    %c3 = constant <i32: 3> : tile<i32>
    %t5 = store_view_tko weak %product_flushed, %out_tiles[%block, %c3] : !run, !segments, tile<i32> -> token
    return
  }
}
