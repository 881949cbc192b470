// y = alpha x + y, in place.
!vector = tensor_view<?xf32, strides=[1]>
!tiles = partition_view<tile=(128), !vector>
!values = tile<128xf32>

cuda_tile.module @blas {
  entry @axpy(%x: tile<ptr<f32>>, %y: tile<ptr<f32>>, %n: tile<i32>, %alpha: tile<f32>) {
    %block, %by, %bz = get_tile_block_id : tile<i32>
    %x_vector = make_tensor_view %x, shape = [%n], strides = [1] : tile<i32> -> !vector
    %x_tiles = make_partition_view %x_vector : !tiles
    %y_vector = make_tensor_view %y, shape = [%n], strides = [1] : tile<i32> -> !vector
    %y_tiles = make_partition_view %y_vector : !tiles
    %value, %t0 = load_view_tko weak %x_tiles[%block] : !tiles, tile<i32> -> !values, token
    %old, %read = load_view_tko weak %y_tiles[%block] : !tiles, tile<i32> -> !values, token
    %alpha1 = reshape %alpha : tile<f32> -> tile<1xf32>
    %alphas = broadcast %alpha1 : tile<1xf32> -> tile<128xf32>
    %sum = fma %alphas, %value, %old : !values
    %stored = store_view_tko weak %sum, %y_tiles[%block] token = %read
        : !values, !tiles, tile<i32> -> token
    return
  }
}
