// Arithmetic on 4-bit lanes, eight to an i32 word, into five segments: a + b, a >> 1 signed,
// a >> 1 unsigned, a b, and a in the even lanes with b in the odd ones. Only the last segment depends
// on the lane number.
!vector = !cuda_tile.tensor_view<?xi32, strides=[1]>
!tiles = !cuda_tile.partition_view<tile=(32), !vector>
!segments = !cuda_tile.tensor_view<5x?xi32, strides=[?,1]>
!segment_tiles = !cuda_tile.partition_view<tile=(1x32), !segments>
!bytes = !cuda_tile.tile<128xi8>
!nibbles = !cuda_tile.tile<256xi4>
!widened = !cuda_tile.tile<256xi8>

cuda_tile.module @dtype {
  entry @dtype_i4(%a: tile<ptr<i32>>, %b: tile<ptr<i32>>, %out: tile<ptr<i32>>, %n: tile<i32>) {
    %block, %by, %bz = get_tile_block_id : tile<i32>
    %a_vector = make_tensor_view %a, shape = [%n], strides = [1] : tile<i32> -> !vector
    %a_tiles = make_partition_view %a_vector : !tiles
    %a_words, %t0 = load_view_tko weak %a_tiles[%block] : !tiles, tile<i32> -> tile<32xi32>, token
    %a_bytes = pack %a_words : tile<32xi32> -> !bytes
    %a_nibbles = unpack %a_bytes : !bytes -> !nibbles
    %a_signed = exti %a_nibbles signed : !nibbles -> !widened
    %a_unsigned = exti %a_nibbles unsigned : !nibbles -> !widened

    %b_vector = make_tensor_view %b, shape = [%n], strides = [1] : tile<i32> -> !vector
    %b_tiles = make_partition_view %b_vector : !tiles
    %b_words, %t1 = load_view_tko weak %b_tiles[%block] : !tiles, tile<i32> -> tile<32xi32>, token
    %b_bytes = pack %b_words : tile<32xi32> -> !bytes
    %b_nibbles = unpack %b_bytes : !bytes -> !nibbles
    %b_signed = exti %b_nibbles signed : !nibbles -> !widened

    %one = constant <i8: 1> : !widened
    %sum = addi %a_signed, %b_signed : !widened
    %signed_half = shri %a_signed, %one signed : !widened
    %unsigned_half = shri %a_unsigned, %one unsigned : !widened
    %product = muli %a_signed, %b_signed : !widened
    %lane = iota : tile<256xi32>
    %is_odd = trunci %lane : tile<256xi32> -> tile<256xi1>
    %woven = select %is_odd, %b_signed, %a_signed : tile<256xi1>, !widened

    %out_segments = make_tensor_view %out, shape = [5, %n], strides = [%n, 1] : tile<i32> -> !segments
    %out_tiles = make_partition_view %out_segments : !segment_tiles

    %segment0 = constant <i32: 0> : tile<i32>
    %sum_nibbles = trunci %sum : !widened -> !nibbles
    %sum_bytes = pack %sum_nibbles : !nibbles -> !bytes
    %sum_words = unpack %sum_bytes : !bytes -> tile<32xi32>
    %sum_row = reshape %sum_words : tile<32xi32> -> tile<1x32xi32>
    %t2 = store_view_tko weak %sum_row, %out_tiles[%segment0, %block] : tile<1x32xi32>, !segment_tiles, tile<i32> -> token

    %segment1 = constant <i32: 1> : tile<i32>
    %signed_half_nibbles = trunci %signed_half : !widened -> !nibbles
    %signed_half_bytes = pack %signed_half_nibbles : !nibbles -> !bytes
    %signed_half_words = unpack %signed_half_bytes : !bytes -> tile<32xi32>
    %signed_half_row = reshape %signed_half_words : tile<32xi32> -> tile<1x32xi32>
    %t3 = store_view_tko weak %signed_half_row, %out_tiles[%segment1, %block] : tile<1x32xi32>, !segment_tiles, tile<i32> -> token

    %segment2 = constant <i32: 2> : tile<i32>
    %unsigned_half_nibbles = trunci %unsigned_half : !widened -> !nibbles
    %unsigned_half_bytes = pack %unsigned_half_nibbles : !nibbles -> !bytes
    %unsigned_half_words = unpack %unsigned_half_bytes : !bytes -> tile<32xi32>
    %unsigned_half_row = reshape %unsigned_half_words : tile<32xi32> -> tile<1x32xi32>
    %t4 = store_view_tko weak %unsigned_half_row, %out_tiles[%segment2, %block] : tile<1x32xi32>, !segment_tiles, tile<i32> -> token

    %segment3 = constant <i32: 3> : tile<i32>
    %product_nibbles = trunci %product : !widened -> !nibbles
    %product_bytes = pack %product_nibbles : !nibbles -> !bytes
    %product_words = unpack %product_bytes : !bytes -> tile<32xi32>
    %product_row = reshape %product_words : tile<32xi32> -> tile<1x32xi32>
    %t5 = store_view_tko weak %product_row, %out_tiles[%segment3, %block] : tile<1x32xi32>, !segment_tiles, tile<i32> -> token

    %segment4 = constant <i32: 4> : tile<i32>
    %woven_nibbles = trunci %woven : !widened -> !nibbles
    %woven_bytes = pack %woven_nibbles : !nibbles -> !bytes
    %woven_words = unpack %woven_bytes : !bytes -> tile<32xi32>
    %woven_row = reshape %woven_words : tile<32xi32> -> tile<1x32xi32>
    %t6 = store_view_tko weak %woven_row, %out_tiles[%segment4, %block] : tile<1x32xi32>, !segment_tiles, tile<i32> -> token
    return
  }
}
