// out = 3 x. The compiler is told that the lanes come in equal pairs, which must not change the
// answer.
!vector = tensor_view<?xi32, strides=[1]>
!tiles = partition_view<tile=(128), !vector>
!run = tile<128xi32>
!padded = partition_view<tile=(128), padding_value = zero, !vector>

cuda_tile.module @control {
  entry @assume_same(%x: tile<ptr<i32>>, %out: tile<ptr<i32>>, %n: tile<i32>) {
    %block, %by, %bz = get_tile_block_id : tile<i32>
    %x_vector = make_tensor_view %x, shape = [%n], strides = [1] : tile<i32> -> !vector
    %x_tiles = make_partition_view %x_vector : !padded
    %value, %t0 = load_view_tko weak %x_tiles[%block] : !padded, tile<i32> -> !run, token

    %paired = assume same_elements<[2]>, %value : !run
    %threes = constant <i32: 3> : !run
    %tripled = muli %paired, %threes : !run

    %out_vector = make_tensor_view %out, shape = [%n], strides = [1] : tile<i32> -> !vector
    %out_tiles = make_partition_view %out_vector : !tiles
    %t1 = store_view_tko weak %tripled, %out_tiles[%block] : !run, !tiles, tile<i32> -> token
    return
  }
}
