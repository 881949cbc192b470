// out[0] = the sum of n values. One block adds the tiles lane by lane, then folds the lanes.
!vector = !cuda_tile.tensor_view<?xf64, strides=[1]>
!tiles = !cuda_tile.partition_view<tile=(128), padding_value = zero, !vector>

cuda_tile.module @reduction {
  entry @reduce_sum(%x: tile<ptr<f64>>, %out: tile<ptr<f64>>, %n: tile<i32>) {
    %x_vector = make_tensor_view %x, shape = [%n], strides = [1] : tile<i32> -> !vector
    %x_tiles = make_partition_view %x_vector : !tiles
    %count = get_index_space_shape %x_tiles : !tiles -> tile<i32>

    %c0 = constant <i32: 0> : tile<i32>
    %c1 = constant <i32: 1> : tile<i32>
    %zeros = constant <f64: 0.0> : tile<128xf64>
    %lanes = for %i in (%c0 to %count, step %c1) : tile<i32> iter_values(%partial = %zeros) -> (tile<128xf64>) {
      %value, %t0 = load_view_tko weak %x_tiles[%i] : !tiles, tile<i32> -> tile<128xf64>, token
      %next = addf %partial, %value : tile<128xf64>
      continue %next : tile<128xf64>
    }
    %sum = reduce %lanes dim=0 identities=[0.0 : f64] : tile<128xf64> -> tile<f64>
      (%p: tile<f64>, %q: tile<f64>) {
        %r = addf %p, %q : tile<f64>
        yield %r : tile<f64>
      }
    %t1 = store_ptr_tko weak %out, %sum : tile<ptr<f64>>, tile<f64> -> token
    return
  }
}
