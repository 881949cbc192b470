// z = x y, element by element.
!vector = tensor_view<?xbf16, strides=[1]>
!tiles = partition_view<tile=(128), !vector>
!values = tile<128xbf16>

cuda_tile.module @blas {
  entry @hadamard(%x: tile<ptr<bf16>>, %y: tile<ptr<bf16>>, %z: tile<ptr<bf16>>, %n: tile<i32>) {
    %block, %by, %bz = get_tile_block_id : tile<i32>
    %x_vector = make_tensor_view %x, shape = [%n], strides = [1] : tile<i32> -> !vector
    %x_tiles = make_partition_view %x_vector : !tiles
    %y_vector = make_tensor_view %y, shape = [%n], strides = [1] : tile<i32> -> !vector
    %y_tiles = make_partition_view %y_vector : !tiles
    %z_vector = make_tensor_view %z, shape = [%n], strides = [1] : tile<i32> -> !vector
    %z_tiles = make_partition_view %z_vector : !tiles
    %left, %t0 = load_view_tko weak %x_tiles[%block] : !tiles, tile<i32> -> !values, token
    %right, %t1 = load_view_tko weak %y_tiles[%block] : !tiles, tile<i32> -> !values, token
    %product = mulf %left, %right : !values
    %stored = store_view_tko weak %product, %z_tiles[%block] : !values, !tiles, tile<i32> -> token
    return
  }
}
