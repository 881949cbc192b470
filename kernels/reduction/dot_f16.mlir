// out[0] = the sum of a b for f16 operands, which are widened so that products and sums are in f32.
!vector = tensor_view<?xf16, strides=[1]>
!tiles = partition_view<tile=(128), padding_value = zero, !vector>
!stored = tile<128xf16>
!run = tile<128xf32>

cuda_tile.module @reduction {
  entry @dot_f16(%a: tile<ptr<f16>>, %b: tile<ptr<f16>>, %out: tile<ptr<f32>>, %n: tile<i32>) {
    %a_vector = make_tensor_view %a, shape = [%n], strides = [1] : tile<i32> -> !vector
    %a_tiles = make_partition_view %a_vector : !tiles
    %b_vector = make_tensor_view %b, shape = [%n], strides = [1] : tile<i32> -> !vector
    %b_tiles = make_partition_view %b_vector : !tiles
    %count = get_index_space_shape %a_tiles : !tiles -> tile<i32>

    %c0 = constant <i32: 0> : tile<i32>
    %c1 = constant <i32: 1> : tile<i32>
    %zeros = constant <f32: 0.0> : !run
    %lanes = for %i in (%c0 to %count, step %c1) : tile<i32>
        iter_values(%partial = %zeros) -> (!run) {
      %narrow_left, %t0 = load_view_tko weak %a_tiles[%i] : !tiles, tile<i32> -> !stored, token
      %narrow_right, %t1 = load_view_tko weak %b_tiles[%i] : !tiles, tile<i32> -> !stored, token
      %left = ftof %narrow_left : !stored -> !run
      %right = ftof %narrow_right : !stored -> !run
      %product = mulf %left, %right : !run
      %next = addf %partial, %product : !run
      continue %next : !run
    }
    %sum = reduce %lanes dim=0 identities=[0.0 : f32] : !run -> tile<f32>
      (%p: tile<f32>, %q: tile<f32>) {
        %r = addf %p, %q : tile<f32>
        yield %r : tile<f32>
      }
    %t2 = store_ptr_tko weak %out, %sum : tile<ptr<f32>>, tile<f32> -> token
    return
  }
}
