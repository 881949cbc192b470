// Packs the integers above 0 to the front of out, in order, and leaves the rest of out alone. A
// scan counts those kept so far, which gives each its place.
!vector = tensor_view<?xi32, strides=[1]>
!tiles = partition_view<tile=(64), padding_value = zero, !vector>
!words = tile<64xi32>
!flags = tile<64xi1>
!pointers = tile<64xptr<i32>>

cuda_tile.module @scan {
  entry @compact(%x: tile<ptr<i32>>, %out: tile<ptr<i32>>, %n: tile<i32>) {
    %x_vector = make_tensor_view %x, shape = [%n], strides = [1] : tile<i32> -> !vector
    %x_tiles = make_partition_view %x_vector : !tiles
    %count = get_index_space_shape %x_tiles : !tiles -> tile<i32>
    %out1 = reshape %out : tile<ptr<i32>> -> tile<1xptr<i32>>
    %out_base = broadcast %out1 : tile<1xptr<i32>> -> !pointers

    %c0 = constant <i32: 0> : tile<i32>
    %c1 = constant <i32: 1> : tile<i32>
    %c63 = constant <i32: 63> : tile<i32>
    %zeros = constant <i32: 0> : !words
    %none = constant <i32: -1> : !words
    %end = for %i in (%c0 to %count, step %c1) : tile<i32>
        iter_values(%last_place = %none) -> (!words) {
      %value, %t0 = load_view_tko weak %x_tiles[%i] : !tiles, tile<i32> -> !words, token
      %is_kept = cmpi greater_than %value, %zeros, signed : !words -> !flags
      %kept = exti %is_kept unsigned : !flags -> !words
      %within = scan %kept dim=0 reverse=false identities=[0 : i32] : !words -> !words
        (%p: tile<i32>, %q: tile<i32>) {
          %r = addi %p, %q : tile<i32>
          yield %r : tile<i32>
        }
      %place = addi %last_place, %within : !words
      %out_at = offset %out_base, %place : !pointers, !words -> !pointers
      %t1 = store_ptr_tko weak %out_at, %value, %is_kept : !pointers, !words, !flags -> token
      %last = extract %place[%c63] : !words -> tile<1xi32>
      %next = broadcast %last : tile<1xi32> -> !words
      continue %next : !words
    }
    return
  }
}
