// The format f4E2M1FN, into two segments of f32: the nibbles of the words x widened, low nibble
// first, and y narrowed to it and widened again. Needs sm_100.
!word_vector = tensor_view<?xi32, strides=[1]>
!word_tiles = partition_view<tile=(16), !word_vector>
!narrow = tile<128xf4E2M1FN>
!vector = tensor_view<?xf32, strides=[1]>
!tiles = partition_view<tile=(128), !vector>
!run = tile<128xf32>
!results = tensor_view<2x?xf32, strides=[?,1]>
!segments = partition_view<tile=(1x128), !results>

cuda_tile.module @dtype {
  entry @dtype_e2m1(%x: tile<ptr<i32>>, %y: tile<ptr<f32>>, %out: tile<ptr<f32>>, %n: tile<i32>) {
    %block, %by, %bz = get_tile_block_id : tile<i32>
    %out_matrix = make_tensor_view %out, shape = [2, %n], strides = [%n, 1] : tile<i32> -> !results
    %out_tiles = make_partition_view %out_matrix : !segments

    %per_word = constant <i32: 8> : tile<i32>
    %count = divi %n, %per_word signed rounding<positive_inf> : tile<i32>
    %x_vector = make_tensor_view %x, shape = [%count], strides = [1] : tile<i32> -> !word_vector
    %x_tiles = make_partition_view %x_vector : !word_tiles
    %words, %t0 = load_view_tko weak %x_tiles[%block] : !word_tiles, tile<i32> -> tile<16xi32>, token
    %bytes = pack %words : tile<16xi32> -> tile<64xi8>
    %stored = unpack %bytes : tile<64xi8> -> !narrow
    %widened = ftof %stored : !narrow -> !run
    %c0 = constant <i32: 0> : tile<i32>
    %widened_row = reshape %widened : !run -> tile<1x128xf32>
    %t1 = store_view_tko weak %widened_row, %out_tiles[%c0, %block]
        : tile<1x128xf32>, !segments, tile<i32> -> token

    %y_vector = make_tensor_view %y, shape = [%n], strides = [1] : tile<i32> -> !vector
    %y_tiles = make_partition_view %y_vector : !tiles
    %value, %t2 = load_view_tko weak %y_tiles[%block] : !tiles, tile<i32> -> !run, token
    %narrowed = ftof %value : !run -> !narrow
    %rounded = ftof %narrowed : !narrow -> !run
    %c1 = constant <i32: 1> : tile<i32>
    %rounded_row = reshape %rounded : !run -> tile<1x128xf32>
    %t3 = store_view_tko weak %rounded_row, %out_tiles[%c1, %block]
        : tile<1x128xf32>, !segments, tile<i32> -> token
    return
  }
}
