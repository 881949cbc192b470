// One block-scaled product. It needs sm_100.
!a = tensor_view<16x32xf8E4M3FN, strides=[32,1]>
!b = tensor_view<32x16xf8E4M3FN, strides=[16,1]>
!c = tensor_view<16x16xf32, strides=[16,1]>
!a_tiles = partition_view<tile=(16x32), !a>
!b_tiles = partition_view<tile=(32x16), !b>
!c_tiles = partition_view<tile=(16x16), !c>

cuda_tile.module @m {
  entry @scaled_matmul(%a: tile<ptr<f8E4M3FN>>, %b: tile<ptr<f8E4M3FN>>, %c: tile<ptr<f32>>) {
    %c0 = constant <i32: 0> : tile<i32>
    %a_view = make_tensor_view %a, shape = [16, 32], strides = [32, 1] : !a
    %b_view = make_tensor_view %b, shape = [32, 16], strides = [16, 1] : !b
    %c_view = make_tensor_view %c, shape = [16, 16], strides = [16, 1] : !c
    %a_tiles = make_partition_view %a_view : !a_tiles
    %b_tiles = make_partition_view %b_view : !b_tiles
    %c_tiles = make_partition_view %c_view : !c_tiles
    // fires: float-format-confused
    %x, %x_read = load_view_tko weak %a_tiles[%c0, %c0] : !a_tiles, tile<i32> -> tile<16x32xf8E4M3FN>, token
    %y, %y_read = load_view_tko weak %b_tiles[%c0, %c0] : !b_tiles, tile<i32> -> tile<32x16xf8E4M3FN>, token
    %x_scale = constant <f8E8M0FNU: 2.0> : tile<16x1xf8E8M0FNU>
    %y_scale = constant <f8E8M0FNU: 4.0> : tile<1x16xf8E8M0FNU>
    %zero = constant <f32: 0.0> : tile<16x16xf32>
    // fires: mma-scale-dropped
    %product = mmaf_scaled %x, %y, %zero, %x_scale, %y_scale : tile<16x32xf8E4M3FN>,
        tile<32x16xf8E4M3FN>, tile<16x16xf32>, tile<16x1xf8E8M0FNU>, tile<1x16xf8E8M0FNU>
    %written = store_view_tko weak %product, %c_tiles[%c0, %c0] : tile<16x16xf32>, !c_tiles, tile<i32> -> token
    return
  }
}
