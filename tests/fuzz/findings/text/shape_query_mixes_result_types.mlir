cuda_tile.module @m {
  entry @k(%x: tile<ptr<f32>>) {
    %view = make_tensor_view %x, shape = [2, 4], strides = [4, 1] : tensor_view<2x4xf32, strides=[4,1]>
    %rows, %columns = "cuda_tile.get_tensor_shape"(%view)
        : (!cuda_tile.tensor_view<2x4xf32, strides=[4,1]>) -> (!cuda_tile.tile<i32>, !cuda_tile.tile<i64>)
    return
  }
}
