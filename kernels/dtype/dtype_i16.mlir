// Wrapping i16 arithmetic, into five segments: a + b, a - b, a b, (a << 3) >> 2 with the sign
// shifted in, and a by way of f64.
!vector = tensor_view<?xi16, strides=[1]>
!tiles = partition_view<tile=(128), !vector>
!run = tile<128xi16>
!results = tensor_view<5x?xi16, strides=[?,1]>
!segments = partition_view<tile=(1x128), !results>

cuda_tile.module @dtype {
  entry @dtype_i16(%a: tile<ptr<i16>>, %b: tile<ptr<i16>>, %out: tile<ptr<i16>>, %n: tile<i32>) {
    %block, %by, %bz = get_tile_block_id : tile<i32>
    %a_vector = make_tensor_view %a, shape = [%n], strides = [1] : tile<i32> -> !vector
    %a_tiles = make_partition_view %a_vector : !tiles
    %left, %t0 = load_view_tko weak %a_tiles[%block] : !tiles, tile<i32> -> !run, token
    %b_vector = make_tensor_view %b, shape = [%n], strides = [1] : tile<i32> -> !vector
    %b_tiles = make_partition_view %b_vector : !tiles
    %right, %t1 = load_view_tko weak %b_tiles[%block] : !tiles, tile<i32> -> !run, token
    %out_matrix = make_tensor_view %out, shape = [5, %n], strides = [%n, 1] : tile<i32> -> !results
    %out_tiles = make_partition_view %out_matrix : !segments

    %sum = addi %left, %right : !run
    %c0 = constant <i32: 0> : tile<i32>
    %sum_row = reshape %sum : !run -> tile<1x128xi16>
    %t2 = store_view_tko weak %sum_row, %out_tiles[%c0, %block]
        : tile<1x128xi16>, !segments, tile<i32> -> token

    %difference = subi %left, %right : !run
    %c1 = constant <i32: 1> : tile<i32>
    %difference_row = reshape %difference : !run -> tile<1x128xi16>
    %t3 = store_view_tko weak %difference_row, %out_tiles[%c1, %block]
        : tile<1x128xi16>, !segments, tile<i32> -> token

    %product = muli %left, %right : !run
    %c2 = constant <i32: 2> : tile<i32>
    %product_row = reshape %product : !run -> tile<1x128xi16>
    %t4 = store_view_tko weak %product_row, %out_tiles[%c2, %block]
        : tile<1x128xi16>, !segments, tile<i32> -> token

    %three = constant <i16: 3> : !run
    %two = constant <i16: 2> : !run
    %raised = shli %left, %three : !run
    %shifted = shri %raised, %two signed : !run
    %c3 = constant <i32: 3> : tile<i32>
    %shifted_row = reshape %shifted : !run -> tile<1x128xi16>
    %t5 = store_view_tko weak %shifted_row, %out_tiles[%c3, %block]
        : tile<1x128xi16>, !segments, tile<i32> -> token

    %real = itof %left signed : !run -> tile<128xf64>
    %returned = ftoi %real signed : tile<128xf64> -> !run
    %c4 = constant <i32: 4> : tile<i32>
    %returned_row = reshape %returned : !run -> tile<1x128xi16>
    %t6 = store_view_tko weak %returned_row, %out_tiles[%c4, %block]
        : tile<1x128xi16>, !segments, tile<i32> -> token
    return
  }
}
