// The three promises of no overflow: x + y does not wrap as signed, x - y does not as unsigned, and
// x y does neither. The caller must keep them.
!matrix = tensor_view<?x128xi32, strides=[128,1]>
!rows = partition_view<tile=(1x128), !matrix>
!run = tile<1x128xi32>
!results = tensor_view<?x384xi32, strides=[384,1]>
!segments = partition_view<tile=(1x128), !results>

cuda_tile.module @attribute {
  entry @attr_overflow(%x: tile<ptr<i32>>, %y: tile<ptr<i32>>, %out: tile<ptr<i32>>,
                       %blocks: tile<i32>) {
    %block, %by, %bz = get_tile_block_id : tile<i32>
    %x_matrix = make_tensor_view %x, shape = [%blocks, 128], strides = [128, 1] : tile<i32> -> !matrix
    %x_tiles = make_partition_view %x_matrix : !rows
    %c0 = constant <i32: 0> : tile<i32>
    %left, %t0 = load_view_tko weak %x_tiles[%block, %c0] : !rows, tile<i32> -> !run, token
    %y_matrix = make_tensor_view %y, shape = [%blocks, 128], strides = [128, 1] : tile<i32> -> !matrix
    %y_tiles = make_partition_view %y_matrix : !rows
    %right, %t1 = load_view_tko weak %y_tiles[%block, %c0] : !rows, tile<i32> -> !run, token
    %out_matrix = make_tensor_view %out, shape = [%blocks, 384], strides = [384, 1] : tile<i32> -> !results
    %out_tiles = make_partition_view %out_matrix : !segments

    %sum = addi %left, %right overflow<no_signed_wrap> : !run
    %t2 = store_view_tko weak %sum, %out_tiles[%block, %c0] : !run, !segments, tile<i32> -> token

    %difference = subi %left, %right overflow<no_unsigned_wrap> : !run
    %c1 = constant <i32: 1> : tile<i32>
    %t3 = store_view_tko weak %difference, %out_tiles[%block, %c1] : !run, !segments, tile<i32> -> token

    %product = muli %left, %right overflow<no_wrap> : !run
    %c2 = constant <i32: 2> : tile<i32>
    %t4 = store_view_tko weak %product, %out_tiles[%block, %c2] : !run, !segments, tile<i32> -> token
    return
  }
}
