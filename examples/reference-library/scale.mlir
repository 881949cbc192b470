// out = factor * x, for matrices whose rows may lie apart. out may be x itself.
cuda_tile.module @m {
  entry @scale(%x: tile<ptr<f32>>, %out: tile<ptr<f32>>, %rows: tile<i32>, %cols: tile<i32>,
               %x_stride: tile<i32>, %out_stride: tile<i32>, %factor: tile<f32>) {
    %i, %j, %z = get_tile_block_id : tile<i32>
    %x_all = make_tensor_view %x, shape = [%rows, %cols], strides = [%x_stride, 1] : tile<i32> -> tensor_view<?x?xf32, strides=[?,1]>
    %out_all = make_tensor_view %out, shape = [%rows, %cols], strides = [%out_stride, 1] : tile<i32> -> tensor_view<?x?xf32, strides=[?,1]>
    %x_tiles = make_partition_view %x_all : partition_view<tile=(8x16), tensor_view<?x?xf32, strides=[?,1]>>
    %out_tiles = make_partition_view %out_all : partition_view<tile=(8x16), tensor_view<?x?xf32, strides=[?,1]>>
    %values, %loaded = load_view_tko weak %x_tiles[%i, %j] : partition_view<tile=(8x16), tensor_view<?x?xf32, strides=[?,1]>>, tile<i32> -> tile<8x16xf32>, token
    %factor1 = reshape %factor : tile<f32> -> tile<1x1xf32>
    %factors = broadcast %factor1 : tile<1x1xf32> -> tile<8x16xf32>
    %scaled = mulf %values, %factors : tile<8x16xf32>
    // The token orders the store after the load, in case both touch the same memory.
    %stored = store_view_tko weak %scaled, %out_tiles[%i, %j] token = %loaded : tile<8x16xf32>, partition_view<tile=(8x16), tensor_view<?x?xf32, strides=[?,1]>>, tile<i32> -> token
    return
  }
}
