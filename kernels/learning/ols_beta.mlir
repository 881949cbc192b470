// beta = column f of the reduced matrix, read through a view that steps by a row.
!column = tensor_view<?xf64, strides=[?]>
!vector = tensor_view<?xf64, strides=[1]>
!down = partition_view<tile=(8), !column>
!tiles = partition_view<tile=(8), !vector>

cuda_tile.module @learning {
  entry @ols_beta(%a: tile<ptr<f64>>, %beta: tile<ptr<f64>>, %f: tile<i32>, %w: tile<i32>) {
    %part, %by, %bz = get_tile_block_id : tile<i32>
    %column = offset %a, %f : tile<ptr<f64>>, tile<i32> -> tile<ptr<f64>>
    %column_vector = make_tensor_view %column, shape = [%f], strides = [%w] : tile<i32> -> !column
    %column_tiles = make_partition_view %column_vector : !down
    %value, %t0 = load_view_tko weak %column_tiles[%part] : !down, tile<i32> -> tile<8xf64>, token
    %beta_vector = make_tensor_view %beta, shape = [%f], strides = [1] : tile<i32> -> !vector
    %beta_tiles = make_partition_view %beta_vector : !tiles
    %t1 = store_view_tko weak %value, %beta_tiles[%part] : tile<8xf64>, !tiles, tile<i32> -> token
    return
  }
}
