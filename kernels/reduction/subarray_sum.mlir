// out[0] = the wrapping sum of x[lo] to x[hi - 1]. The view starts at lo, so its padding is the
// only mask.
!vector = tensor_view<?xi32, strides=[1]>
!tiles = partition_view<tile=(128), padding_value = zero, !vector>
!words = tile<128xi32>

cuda_tile.module @reduction {
  entry @subarray_sum(%x: tile<ptr<i32>>, %out: tile<ptr<i32>>, %lo: tile<i32>, %hi: tile<i32>) {
    %part = offset %x, %lo : tile<ptr<i32>>, tile<i32> -> tile<ptr<i32>>
    %length = subi %hi, %lo : tile<i32>
    %part_vector = make_tensor_view %part, shape = [%length], strides = [1] : tile<i32> -> !vector
    %part_tiles = make_partition_view %part_vector : !tiles
    %count = get_index_space_shape %part_tiles : !tiles -> tile<i32>

    %c0 = constant <i32: 0> : tile<i32>
    %c1 = constant <i32: 1> : tile<i32>
    %zeros = constant <i32: 0> : !words
    %lanes = for %i in (%c0 to %count, step %c1) : tile<i32>
        iter_values(%partial = %zeros) -> (!words) {
      %value, %t0 = load_view_tko weak %part_tiles[%i] : !tiles, tile<i32> -> !words, token
      %next = addi %partial, %value : !words
      continue %next : !words
    }
    %sum = reduce %lanes dim=0 identities=[0 : i32] : !words -> tile<i32>
      (%p: tile<i32>, %q: tile<i32>) {
        %r = addi %p, %q : tile<i32>
        yield %r : tile<i32>
      }
    %t1 = store_ptr_tko weak %out, %sum : tile<ptr<i32>>, tile<i32> -> token
    return
  }
}
