// Copies i32 words twice: once by way of 4-bit lanes, and once by way of 16-bit ones.
!vector = !cuda_tile.tensor_view<?xi32, strides=[1]>
!tiles = !cuda_tile.partition_view<tile=(32), !vector>
!bytes = !cuda_tile.tile<128xi8>

cuda_tile.module @dtype {
  entry @pack_roundtrip(%a: tile<ptr<i32>>, %out: tile<ptr<i32>>, %n: tile<i32>) {
    %block, %by, %bz = get_tile_block_id : tile<i32>
    %a_vector = make_tensor_view %a, shape = [%n], strides = [1] : tile<i32> -> !vector
    %a_tiles = make_partition_view %a_vector : !tiles
    %words, %t0 = load_view_tko weak %a_tiles[%block] : !tiles, tile<i32> -> tile<32xi32>, token
    %bytes = pack %words : tile<32xi32> -> !bytes

    %nibbles = unpack %bytes : !bytes -> tile<256xi4>
    %nibble_bytes = pack %nibbles : tile<256xi4> -> !bytes
    %nibble_words = unpack %nibble_bytes : !bytes -> tile<32xi32>
    %first = make_tensor_view %out, shape = [%n], strides = [1] : tile<i32> -> !vector
    %first_tiles = make_partition_view %first : !tiles
    %t1 = store_view_tko weak %nibble_words, %first_tiles[%block] : tile<32xi32>, !tiles, tile<i32> -> token

    %halves = unpack %bytes : !bytes -> tile<64xi16>
    %half_bytes = pack %halves : tile<64xi16> -> !bytes
    %half_words = unpack %half_bytes : !bytes -> tile<32xi32>
    %middle = offset %out, %n : tile<ptr<i32>>, tile<i32> -> tile<ptr<i32>>
    %second = make_tensor_view %middle, shape = [%n], strides = [1] : tile<i32> -> !vector
    %second_tiles = make_partition_view %second : !tiles
    %t2 = store_view_tko weak %half_words, %second_tiles[%block] : tile<32xi32>, !tiles, tile<i32> -> token
    return
  }
}
