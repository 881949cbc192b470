// out[i] = max(x[i] + x[i], 0) for i < n, in tiles of 8.
cuda_tile.module @m {
  entry @clamp(%x: tile<ptr<i32>>, %out: tile<ptr<i32>>, %n: tile<i32>) {
    %i, %j, %k = get_tile_block_id : tile<i32>
    %x_all = make_tensor_view %x, shape = [%n], strides = [1] : tile<i32> -> tensor_view<?xi32, strides=[1]>
    %out_all = make_tensor_view %out, shape = [%n], strides = [1] : tile<i32> -> tensor_view<?xi32, strides=[1]>
    %x_tiles = make_partition_view %x_all : partition_view<tile=(8), padding_value = zero, tensor_view<?xi32, strides=[1]>>
    %out_tiles = make_partition_view %out_all : partition_view<tile=(8), tensor_view<?xi32, strides=[1]>>
    %values, %loaded = load_view_tko weak %x_tiles[%i] : partition_view<tile=(8), padding_value = zero, tensor_view<?xi32, strides=[1]>>, tile<i32> -> tile<8xi32>, token
    %zero = constant <i32: 0> : tile<8xi32>
    %twice = addi %values, %values : tile<8xi32>
    %negative = cmpi less_than %twice, %zero, signed : tile<8xi32> -> tile<8xi1>
    %clamped = select %negative, %zero, %twice : tile<8xi1>, tile<8xi32>
    %stored = store_view_tko weak %clamped, %out_tiles[%i] : tile<8xi32>, partition_view<tile=(8), tensor_view<?xi32, strides=[1]>>, tile<i32> -> token
    return
  }
}
