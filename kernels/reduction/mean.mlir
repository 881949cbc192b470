// out[0] = the mean of n values. One block adds the tiles lane by lane, then folds the lanes.
!vector = tensor_view<?xf32, strides=[1]>
!tiles = partition_view<tile=(64), padding_value = zero, !vector>
!run = tile<64xf32>

cuda_tile.module @reduction {
  entry @mean(%x: tile<ptr<f32>>, %out: tile<ptr<f32>>, %n: tile<i32>) {
    %x_vector = make_tensor_view %x, shape = [%n], strides = [1] : tile<i32> -> !vector
    %x_tiles = make_partition_view %x_vector : !tiles
    %count = get_index_space_shape %x_tiles : !tiles -> tile<i32>

    %c0 = constant <i32: 0> : tile<i32>
    %c1 = constant <i32: 1> : tile<i32>
    %zeros = constant <f32: 0.0> : !run
    %lanes = for %i in (%c0 to %count, step %c1) : tile<i32>
        iter_values(%partial = %zeros) -> (!run) {
      %value, %t0 = load_view_tko weak %x_tiles[%i] : !tiles, tile<i32> -> !run, token
      %next = addf %partial, %value : !run
      continue %next : !run
    }
    %sum = reduce %lanes dim=0 identities=[0.0 : f32] : !run -> tile<f32>
      (%p: tile<f32>, %q: tile<f32>) {
        %r = addf %p, %q : tile<f32>
        yield %r : tile<f32>
      }
    %length = itof %n signed : tile<i32> -> tile<f32>
    %mean = divf %sum, %length : tile<f32>
    %t1 = store_ptr_tko weak %out, %mean : tile<ptr<f32>>, tile<f32> -> token
    return
  }
}
