// img = 255 - img, in place, over n bytes. The token orders each store after its load.
!vector = tensor_view<?xi8, strides=[1]>
!tiles = partition_view<tile=(256), !vector>
!bytes = tile<256xi8>

cuda_tile.module @elementwise {
  entry @invert(%img: tile<ptr<i8>>, %n: tile<i32>) {
    %block, %by, %bz = get_tile_block_id : tile<i32>
    %img_vector = make_tensor_view %img, shape = [%n], strides = [1] : tile<i32> -> !vector
    %img_tiles = make_partition_view %img_vector : !tiles
    %level, %read = load_view_tko weak %img_tiles[%block] : !tiles, tile<i32> -> !bytes, token
    %white = constant <i8: 255> : !bytes
    %inverted = subi %white, %level : !bytes
    %t0 = store_view_tko weak %inverted, %img_tiles[%block] token = %read
        : !bytes, !tiles, tile<i32> -> token
    return
  }
}
