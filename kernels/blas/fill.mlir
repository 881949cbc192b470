// Sets the n elements of x to alpha.
!vector = tensor_view<?xf32, strides=[1]>
!tiles = partition_view<tile=(128), !vector>
!values = tile<128xf32>

cuda_tile.module @blas {
  entry @fill(%x: tile<ptr<f32>>, %n: tile<i32>, %alpha: tile<f32>) {
    %block, %by, %bz = get_tile_block_id : tile<i32>
    %alpha1 = reshape %alpha : tile<f32> -> tile<1xf32>
    %alphas = broadcast %alpha1 : tile<1xf32> -> tile<128xf32>
    %x_vector = make_tensor_view %x, shape = [%n], strides = [1] : tile<i32> -> !vector
    %x_tiles = make_partition_view %x_vector : !tiles
    %stored = store_view_tko weak %alphas, %x_tiles[%block] : !values, !tiles, tile<i32> -> token
    return
  }
}
