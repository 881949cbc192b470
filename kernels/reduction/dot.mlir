// out[0] = the sum of a b. One block multiplies and adds the tiles lane by lane, then folds the
// lanes.
!vector = tensor_view<?xf32, strides=[1]>
!tiles = partition_view<tile=(128), padding_value = zero, !vector>
!run = tile<128xf32>

cuda_tile.module @reduction {
  entry @dot(%a: tile<ptr<f32>>, %b: tile<ptr<f32>>, %out: tile<ptr<f32>>, %n: tile<i32>) {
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
      %left, %t0 = load_view_tko weak %a_tiles[%i] : !tiles, tile<i32> -> !run, token
      %right, %t1 = load_view_tko weak %b_tiles[%i] : !tiles, tile<i32> -> !run, token
      %next = fma %left, %right, %partial : !run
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
