// out = sum(conj(x) y), for complex vectors. One block adds the products lane by lane, then folds
// the lanes.
!vector = tensor_view<?x2xf32, strides=[2,1]>
!tiles = partition_view<tile=(64x2), padding_value = zero, !vector>
!pairs = tile<64x2xf32>
!part = tile<64x1xf32>
!result = tensor_view<2xf32, strides=[1]>
!whole = partition_view<tile=(2), !result>

cuda_tile.module @blas {
  entry @dotc(%x: tile<ptr<f32>>, %y: tile<ptr<f32>>, %out: tile<ptr<f32>>, %n: tile<i32>) {
    %x_vector = make_tensor_view %x, shape = [%n, 2], strides = [2, 1] : tile<i32> -> !vector
    %x_tiles = make_partition_view %x_vector : !tiles
    %y_vector = make_tensor_view %y, shape = [%n, 2], strides = [2, 1] : tile<i32> -> !vector
    %y_tiles = make_partition_view %y_vector : !tiles
    %steps, %one = get_index_space_shape %x_tiles : !tiles -> tile<i32>

    %c0 = constant <i32: 0> : tile<i32>
    %c1 = constant <i32: 1> : tile<i32>
    %zeros = constant <f32: 0.0> : !pairs
    %lanes = for %step in (%c0 to %steps, step %c1) : tile<i32>
        iter_values(%partial = %zeros) -> (!pairs) {
      %x_pairs, %t0 = load_view_tko weak %x_tiles[%step, %c0] : !tiles, tile<i32> -> !pairs, token
      %y_pairs, %t1 = load_view_tko weak %y_tiles[%step, %c0] : !tiles, tile<i32> -> !pairs, token
      %x_re = extract %x_pairs[%c0, %c0] : !pairs -> !part
      %x_im = extract %x_pairs[%c0, %c1] : !pairs -> !part
      %y_re = extract %y_pairs[%c0, %c0] : !pairs -> !part
      %y_im = extract %y_pairs[%c0, %c1] : !pairs -> !part
      %conjugate_im = negf %x_im : !part
      %xy_rr = mulf %x_re, %y_re : !part
      %xy_ii = mulf %conjugate_im, %y_im : !part
      %xy_ri = mulf %x_re, %y_im : !part
      %xy_ir = mulf %conjugate_im, %y_re : !part
      %xy_re = subf %xy_rr, %xy_ii : !part
      %xy_im = addf %xy_ri, %xy_ir : !part
      %xy = cat %xy_re, %xy_im dim = 1 : !part, !part -> !pairs
      %next = addf %partial, %xy : !pairs
      continue %next : !pairs
    }
    %sum = reduce %lanes dim=0 identities=[0.0 : f32] : !pairs -> tile<2xf32>
      (%p: tile<f32>, %q: tile<f32>) {
        %r = addf %p, %q : tile<f32>
        yield %r : tile<f32>
      }

    %out_result = make_tensor_view %out, shape = [2], strides = [1] : !result
    %out_tiles = make_partition_view %out_result : !whole
    %stored = store_view_tko weak %sum, %out_tiles[%c0] : tile<2xf32>, !whole, tile<i32> -> token
    return
  }
}
