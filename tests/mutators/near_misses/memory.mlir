// Accesses and control flow that look like a mutator's site and are not. These kernels are never
// run.
!square = tensor_view<?x?xf32, strides=[?,1]>
!whole_tiles = partition_view<tile=(4x4), padding_value = zero, !square>
!cell = tensor_view<1xf32, strides=[1]>
!cell_tiles = strided_view<tile=(1), traversal_strides=[1], !cell>
!zero_padded = partition_view<tile=(2), padding_value = zero, !cell>
!nan_padded = partition_view<tile=(2), padding_value = nan, !cell>
!diagonal = tensor_view<2x2xf32, strides=[1,1]>
!narrow = tensor_view<?x2xf32, strides=[?,1]>
!ints = tile<8xi32>
!pointers = tile<8xptr<i32>>
!mask = tile<8xi1>
!int = tile<i32>

cuda_tile.module @m {
  // spares: global-initializer-reversed
  global @palindrome <i32: [1, 2, 2, 1]> : tile<4xi32>
  global @shorter <i32: [1, 2]> : tile<2xi32>

  entry @views(%x: tile<ptr<f32>>, %out: tile<ptr<f32>>, %n: !int) {
    // spares: block-axes-swapped, block-id-zero
    %block:3 = get_tile_block_id : !int
    // spares: grid-size-one
    %blocks:3 = get_num_tile_blocks : !int
    %c0 = constant <i32: 0> : !int
    // spares: stride-as-extent
    %x_view = make_tensor_view %x, shape = [%n, %n], strides = [%n, 1] : !int -> !square
    // The domain makes n a multiple of the tile.
    // spares: view-extent-rounded-up
    %x_tiles = make_partition_view %x_view : !whole_tiles
    // spares: tail-tile-skipped, shape-query-swapped
    %count:2 = get_index_space_shape %x_tiles : !whole_tiles -> !int
    // spares: strides-swapped
    %skewed = make_tensor_view %x, shape = [2, 2], strides = [1, 1] : !diagonal
    %skewed_tiles = make_partition_view %skewed : partition_view<tile=(2x2), !diagonal>
    %four, %four_read = load_view_tko weak %skewed_tiles[%c0, %c0]
        : partition_view<tile=(2x2), !diagonal>, !int -> tile<2x2xf32>, token
    %four_shown = print_tko "%f", %four : tile<2x2xf32> -> token
    // Nothing goes through this view.
    // spares: strides-swapped, stride-as-extent
    %measured = make_tensor_view %x, shape = [%n, 2], strides = [%n, 1] : !int -> !narrow
    %sizes:2 = get_tensor_shape %measured : !narrow -> !int
    %out_view = make_tensor_view %out, shape = [1], strides = [1] : !cell
    // spares: view-extent-short, dim-map-reversed, traversal-as-tile
    %out_tiles = make_strided_view %out_view : !cell_tiles
    // spares: loop-signedness-flipped, loop-carry-dropped
    %last = for %i in (%block#0 to %count#0, step %blocks#0) : !int iter_values(%kept = %sizes#0) -> (!int) {
      // spares: padding-changed, padding-poisoned, indices-swapped, float-format-confused
      %v, %read = load_view_tko weak %x_tiles[%i, %i] : !whole_tiles, !int -> tile<4x4xf32>, token
      %shown = print_tko "%f %d", %v, %kept : tile<4x4xf32>, !int -> token
      continue %kept : !int
    }
    %one = constant <f32: 1.0> : tile<1xf32>
    // spares: result-narrowed, stale-output-read
    %written = store_view_tko weak %one, %out_tiles[%c0] : tile<1xf32>, !cell_tiles, !int -> token
    return
  }

  entry @two_readings(%x: tile<ptr<f32>>, %out: tile<ptr<f32>>) {
    %c0 = constant <i32: 0> : !int
    %x_view = make_tensor_view %x, shape = [1], strides = [1] : !cell
    %zero_padded = make_partition_view %x_view : !zero_padded
    %first, %t0 = load_view_tko weak %zero_padded[%c0] : !zero_padded, !int -> tile<2xf32>, token
    %shown = print_tko "%f", %first : tile<2xf32> -> token
    %nan_padded = make_partition_view %x_view : !nan_padded
    %second, %t1 = load_view_tko weak %nan_padded[%c0] : !nan_padded, !int -> tile<2xf32>, token
    %out_view = make_tensor_view %out, shape = [1], strides = [1] : !cell
    %out_tiles = make_partition_view %out_view : !zero_padded
    // Both loads read the same lanes, so neither is a place to write this copy.
    // spares: input-clobbered
    %t2 = store_view_tko weak %second, %out_tiles[%c0] : tile<2xf32>, !zero_padded, !int -> token
    return
  }

  entry @pointers(%digits: tile<ptr<i32>>, %bins: tile<ptr<i32>>) {
    %lane = iota : !ints
    %always = constant <i1: true> : !mask
    %start = make_token : token
    %c0 = constant <i32: 0> : !int
    %c1 = constant <i32: 1> : !int
    %digits_1 = reshape %digits : tile<ptr<i32>> -> tile<1xptr<i32>>
    // spares: offset-dropped
    %digits_all = broadcast %digits_1 : tile<1xptr<i32>> -> !pointers
    %wide = exti %lane signed : !ints -> tile<8xi64>
    // spares: gather-as-contiguous, offset-wraps-32
    %from = offset %digits_all, %wide : !pointers, tile<8xi64> -> !pointers
    // spares: load-mask-dropped, int-narrowed, token-edge-cut
    %v, %t0 = load_ptr_tko weak %from, %always token=%start : !pointers, !mask -> !ints, token
    // spares: offset-off-by-one
    %second = offset %bins, %c1 : tile<ptr<i32>>, !int -> tile<ptr<i32>>
    %bins_1 = reshape %second : tile<ptr<i32>> -> tile<1xptr<i32>>
    %bins_all = broadcast %bins_1 : tile<1xptr<i32>> -> !pointers
    %to = offset %bins_all, %lane : !pointers, !ints -> !pointers
    // The lanes never meet, and the old values are used.
    // spares: atomic-as-plain-store, cas-compare-ignored, store-dropped
    %old, %t1 = atomic_rmw_tko relaxed device %to, max, %v : !pointers, !ints -> !ints, token
    %shown = print_tko "%d", %old : !ints -> token
    // spares: atomic-mode-replaced
    %seen, %t2 = atomic_cas_tko relaxed device %bins, %c0, %c1 : tile<ptr<i32>>, !int -> !int, token
    %above = cmpi greater_than %v, %lane, signed : !ints -> !mask
    %unequal = cmpi not_equal %old, %lane, signed : !ints -> !mask
    // spares: bit-op-replaced
    %both = andi %above, %unequal : !mask
    %again, %t3 = load_ptr_tko weak %to, %both, %lane : !pointers, !mask, !ints -> !ints, token
    %shown_again = print_tko "%d", %again : !ints -> token
    // A copy of an input over itself would change nothing.
    // spares: store-mask-dropped, input-clobbered
    %t4 = store_ptr_tko weak %to, %v, %always token=%t1 : !pointers, !ints, !mask -> token

    // spares: global-symbol-swapped
    %table = get_global @palindrome : tile<ptr<i32>>
    %entry, %t5 = load_ptr_tko weak %table : tile<ptr<i32>> -> !int, token
    %small = alloca num_elem = 1, alignment = 16 : tile<ptr<i32>>
    // spares: alloca-aliased
    %large = alloca num_elem = 8, alignment = 16 : tile<ptr<i32>>
    // spares: store-accumulates
    %t6 = store_ptr_tko weak %small, %entry : tile<ptr<i32>>, !int -> token
    %t7 = store_ptr_tko weak %large, %entry : tile<ptr<i32>>, !int -> token

    // spares: compare-negated
    %is_free = cmpi equal %seen, %c0, signed : !int -> tile<i1>
    assert %is_free, "taken" : tile<i1>
    %yes = constant <i1: true> : tile<i1>
    // spares: loop-first-trip-skipped, loop-last-trip-skipped, loop-extra-trip
    loop {
      // spares: branch-forced, loop-break-condition-inverted, assert-inverted
      if %yes {
        %once = print_tko "once" -> token
      }
      // spares: early-return-dropped
      break
    }
    return
  }
}
