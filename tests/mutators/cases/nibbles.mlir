// Adds its lane number to each 4-bit element, and packs the sums again.
!bytes = tensor_view<4xi8, strides=[1]>
!tiles = partition_view<tile=(4), !bytes>

cuda_tile.module @m {
  entry @nibbles(%x: tile<ptr<i8>>, %out: tile<ptr<i8>>) {
    %c0 = constant <i32: 0> : tile<i32>
    %x_view = make_tensor_view %x, shape = [4], strides = [1] : !bytes
    %out_view = make_tensor_view %out, shape = [4], strides = [1] : !bytes
    %x_tiles = make_partition_view %x_view : !tiles
    %out_tiles = make_partition_view %out_view : !tiles
    // fires: int-narrowed
    %bytes, %read = load_view_tko weak %x_tiles[%c0] : !tiles, tile<i32> -> tile<4xi8>, token
    // fires: pack-halves-swapped, unpack-halves-swapped
    %nibbles = unpack %bytes : tile<4xi8> -> tile<8xi4>
    %wide = exti %nibbles unsigned : tile<8xi4> -> tile<8xi32>
    %lane = iota : tile<8xi32>
    %sums = addi %wide, %lane : tile<8xi32>
    %narrow = trunci %sums : tile<8xi32> -> tile<8xi4>
    // fires: unpack-halves-swapped
    %packed = pack %narrow : tile<8xi4> -> tile<4xi8>
    %written = store_view_tko weak %packed, %out_tiles[%c0] : tile<4xi8>, !tiles, tile<i32> -> token
    return
  }
}
