// y = x.
!vector = tensor_view<?xf16, strides=[1]>
!tiles = partition_view<tile=(128), !vector>
!values = tile<128xf16>

cuda_tile.module @blas {
  entry @copy(%x: tile<ptr<f16>>, %y: tile<ptr<f16>>, %n: tile<i32>) {
    %block, %by, %bz = get_tile_block_id : tile<i32>
    %x_vector = make_tensor_view %x, shape = [%n], strides = [1] : tile<i32> -> !vector
    %x_tiles = make_partition_view %x_vector : !tiles
    %y_vector = make_tensor_view %y, shape = [%n], strides = [1] : tile<i32> -> !vector
    %y_tiles = make_partition_view %y_vector : !tiles
    %value, %t0 = load_view_tko weak %x_tiles[%block] : !tiles, tile<i32> -> !values, token
    %stored = store_view_tko weak %value, %y_tiles[%block] : !values, !tiles, tile<i32> -> token
    return
  }
}
