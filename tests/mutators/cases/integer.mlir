// Integer arithmetic and comparison. Each result goes to its own row of `out`.
!in = tensor_view<8xi32, strides=[1]>
!in_tiles = partition_view<tile=(8), !in>
!out = tensor_view<72xi32, strides=[1]>
!out_tiles = partition_view<tile=(8), !out>
!row = tile<8xi32>

cuda_tile.module @m {
  entry @integer(%a: tile<ptr<i32>>, %b: tile<ptr<i32>>, %out: tile<ptr<i32>>) {
    %c0 = constant <i32: 0> : tile<i32>
    %c1 = constant <i32: 1> : tile<i32>
    %c2 = constant <i32: 2> : tile<i32>
    %c3 = constant <i32: 3> : tile<i32>
    %c4 = constant <i32: 4> : tile<i32>
    %c5 = constant <i32: 5> : tile<i32>
    %c6 = constant <i32: 6> : tile<i32>
    %c7 = constant <i32: 7> : tile<i32>
    %c8 = constant <i32: 8> : tile<i32>
    %a_view = make_tensor_view %a, shape = [8], strides = [1] : !in
    %a_tiles = make_partition_view %a_view : !in_tiles
    %b_view = make_tensor_view %b, shape = [8], strides = [1] : !in
    %b_tiles = make_partition_view %b_view : !in_tiles
    %out_view = make_tensor_view %out, shape = [72], strides = [1] : !out
    %out_tiles = make_partition_view %out_view : !out_tiles

    // fires: int-narrowed
    %x, %x_read = load_view_tko weak %a_tiles[%c0] : !in_tiles, tile<i32> -> !row, token
    %y, %y_read = load_view_tko weak %b_tiles[%c0] : !in_tiles, tile<i32> -> !row, token
    %three = constant <i32: 3> : !row
    // fires: shri-always-logical, shift-direction-swapped
    %signed = shri %x, %three signed : !row
    // fires: shri-always-arithmetic
    %unsigned = shri %x, %three unsigned : !row
    %byte = trunci %x : !row -> tile<8xi8>
    // fires: exti-sign-flipped
    %widened = exti %byte signed : tile<8xi8> -> !row
    // fires: signedness-flipped, int-op-replaced, division-rounding-changed
    %quotient = divi %x, %y signed : !row
    // fires: bit-op-replaced
    %both = andi %x, %y : !row
    // fires: compare-boundary, compare-negated, signedness-flipped
    %less = cmpi less_than %x, %y, signed : !row -> tile<8xi1>
    // fires: select-forced, constant-perturbed
    %chosen = select %less, %three, %y : tile<8xi1>, !row
    // fires: scan-exclusive, scan-direction-flipped, int-op-replaced, signedness-flipped
    %peak = scan %x dim=0 reverse=false identities=[-2147483648 : i32] : !row -> !row
      (%p: tile<i32>, %q: tile<i32>) {
        %larger = maxi %p, %q signed : tile<i32>
        yield %larger : tile<i32>
      }
    // fires: scan-exclusive
    %floor = scan %y dim=0 reverse=true identities=[2147483647 : i32] : !row -> !row
      (%p: tile<i32>, %q: tile<i32>) {
        %smaller = mini %p, %q signed : tile<i32>
        yield %smaller : tile<i32>
      }
    // fires: scan-exclusive
    %total = scan %x dim=0 reverse=false identities=[0 : i32] : !row -> !row
      (%p: tile<i32>, %q: tile<i32>) {
        %sum = addi %p, %q : tile<i32>
        yield %sum : tile<i32>
      }

    // fires: store-dropped, store-accumulates, input-clobbered, int-narrowed
    %t0 = store_view_tko weak %unsigned, %out_tiles[%c0] : !row, !out_tiles, tile<i32> -> token
    %t1 = store_view_tko weak %signed, %out_tiles[%c1] : !row, !out_tiles, tile<i32> -> token
    %t2 = store_view_tko weak %widened, %out_tiles[%c2] : !row, !out_tiles, tile<i32> -> token
    %t3 = store_view_tko weak %quotient, %out_tiles[%c3] : !row, !out_tiles, tile<i32> -> token
    %t4 = store_view_tko weak %both, %out_tiles[%c4] : !row, !out_tiles, tile<i32> -> token
    %t5 = store_view_tko weak %chosen, %out_tiles[%c5] : !row, !out_tiles, tile<i32> -> token
    %t6 = store_view_tko weak %peak, %out_tiles[%c6] : !row, !out_tiles, tile<i32> -> token
    %t7 = store_view_tko weak %floor, %out_tiles[%c7] : !row, !out_tiles, tile<i32> -> token
    %t8 = store_view_tko weak %total, %out_tiles[%c8] : !row, !out_tiles, tile<i32> -> token
    return
  }
}
