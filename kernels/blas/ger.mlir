// a = alpha x y^T + a, in place. Each block updates one 16 by 32 tile of a.
!matrix = tensor_view<?x?xf32, strides=[?,1]>
!vector = tensor_view<?xf32, strides=[1]>
!x_tiles = partition_view<tile=(16), !vector>
!y_tiles = partition_view<tile=(32), !vector>
!a_tiles = partition_view<tile=(16x32), !matrix>
!block = tile<16x32xf32>

cuda_tile.module @blas {
  entry @ger(%x: tile<ptr<f32>>, %y: tile<ptr<f32>>, %a: tile<ptr<f32>>, %m: tile<i32>,
             %n: tile<i32>, %alpha: tile<f32>) {
    %row, %column, %bz = get_tile_block_id : tile<i32>
    %x_vector = make_tensor_view %x, shape = [%m], strides = [1] : tile<i32> -> !vector
    %x_tiles = make_partition_view %x_vector : !x_tiles
    %y_vector = make_tensor_view %y, shape = [%n], strides = [1] : tile<i32> -> !vector
    %y_tiles = make_partition_view %y_vector : !y_tiles
    %a_matrix = make_tensor_view %a, shape = [%m, %n], strides = [%n, 1] : tile<i32> -> !matrix
    %a_tiles = make_partition_view %a_matrix : !a_tiles

    %down, %t0 = load_view_tko weak %x_tiles[%row] : !x_tiles, tile<i32> -> tile<16xf32>, token
    %across, %t1 = load_view_tko weak %y_tiles[%column] : !y_tiles, tile<i32> -> tile<32xf32>, token
    %alpha1 = reshape %alpha : tile<f32> -> tile<1xf32>
    %alphas = broadcast %alpha1 : tile<1xf32> -> tile<16xf32>
    %scaled = mulf %alphas, %down : tile<16xf32>
    %scaled1 = reshape %scaled : tile<16xf32> -> tile<16x1xf32>
    %left = broadcast %scaled1 : tile<16x1xf32> -> tile<16x32xf32>
    %across1 = reshape %across : tile<32xf32> -> tile<1x32xf32>
    %right = broadcast %across1 : tile<1x32xf32> -> tile<16x32xf32>

    %old, %read = load_view_tko weak %a_tiles[%row, %column] : !a_tiles, tile<i32> -> !block, token
    %updated = fma %left, %right, %old : !block
    %stored = store_view_tko weak %updated, %a_tiles[%row, %column] token = %read
        : !block, !a_tiles, tile<i32> -> token
    return
  }
}
