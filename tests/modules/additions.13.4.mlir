// What 13.4 added.
!pointer = tile<ptr<f32, <none>>>
!tensor = tensor_view<?x8xf32, strides=[8,1], #cuda_tile.ptr_attr<none>>
!tiles = partition_view<tile=(2x2), !tensor>
cuda_tile.module @additions {
  entry @values(%x: tile<f32>, %n: tile<i32>) {
    %power = fpowi %x, %n : tile<f32>, tile<i32>
    %clamped = ftoi %x unsigned saturating : tile<f32> -> tile<i8>
    %away = ftof %x rounding<nearest_away> : tile<f32> -> tile<tf32>
    %scale = ftof %x : tile<f32> -> tile<f8E5M3FNU>
    %scales = constant <f8E5M3FNU: [1.125, 0.0]> : tile<2xf8E5M3FNU>
    %part = iota : tile<4xi32>
    %whole = iota : tile<16xi32>
    %patched = insert %part, %whole[%n] : tile<4xi32>, tile<16xi32>
  }
  entry @memory(%p: !pointer, %n: tile<i32>, %done: tile<i1>) {
    %start = gdc_wait_tko -> token
    %t0 = gdc_wait_tko token = %start -> token
    %scalar = make_tensor_view %p, shape = [], strides = []
        : !pointer -> tensor_view<f32, #cuda_tile.ptr_attr<none>>
    %t = make_tensor_view %p, shape = [%n, 8], strides = [8, 1] : !pointer, tile<i32> -> !tensor
    %v = make_partition_view %t : !tiles
    %x, %t1 = load_view_tko weak %v[%n, %n] token = %t0 optimization_hints = <sm_90 = {latency = 1}>
        inbounds = [false, true] : !tiles, tile<i32> -> tile<2x2xf32>, token
    %t2 = memory_fence_alias_tko %t1
    %t3 = store_view_tko weak %x, %v[%n, %n] token = %t2 inbounds = [true, true]
        : tile<2x2xf32>, !tiles, tile<i32> -> token
    %t4 = gdc_launch_dependents_tko token = %t3 -> token
    loop {
      if %done {
        return
      }
    }
  }
}
