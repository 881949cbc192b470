// Tensor and partition views, with each padding.
!tensor = tensor_view<?x64xf32, strides=[?,1]>
!tiles = partition_view<tile=(8x4), !tensor, dim_map=[1, 0]>
cuda_tile.module @views {
  entry @views(%p: tile<ptr<f32>>, %rows: tile<i64>, %pitch: tile<i64>, %i: tile<i32>) {
    %scalar = make_tensor_view %p, shape = [], strides = [] : tensor_view<f32>
    %fixed = make_tensor_view %p, shape = [16], strides = [2] : tensor_view<16xf32, strides=[2]>
    %t = make_tensor_view %p, shape = [%rows, 64], strides = [%pitch, 1] : tile<i64> -> !tensor
    %aligned = assume div_by<16>, %t : !tensor
    %v = make_partition_view %aligned : !tiles
    %zero = make_partition_view %t : partition_view<tile=(2x2), padding_value = zero, !tensor>
    %minus = make_partition_view %t : partition_view<tile=(2x2), padding_value = neg_zero, !tensor>
    %nan = make_partition_view %t : partition_view<tile=(2x2), padding_value = nan, !tensor>
    %most = make_partition_view %t : partition_view<tile=(2x2), padding_value = pos_inf, !tensor>
    %least = make_partition_view %t : partition_view<tile=(2x2), padding_value = neg_inf, !tensor>
    %sizes:2 = get_tensor_shape %t : !tensor -> tile<i64>
    %counts:2 = get_index_space_shape %v : !tiles -> tile<i32>
    %x, %t0 = load_view_tko weak %v[%i, %counts#1] : !tiles, tile<i32> -> tile<8x4xf32>, token
    %y, %t1 = load_view_tko acquire device %v[%i, %i] token = %t0
        optimization_hints = <sm_90 = {allow_tma = false, latency = 2}>
        : !tiles, tile<i32> -> tile<8x4xf32>, token
    %t2 = store_view_tko weak %x, %v[%i, %i] : tile<8x4xf32>, !tiles, tile<i32> -> token
    %t3 = store_view_tko relaxed sys %y, %v[%i, %i] token = %t1
        optimization_hints = <sm_100 = {allow_tma = true}> : tile<8x4xf32>, !tiles, tile<i32> -> token
  }
}
