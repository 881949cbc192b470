// Rearrangements of a 4x4 tile, each stored under the one before.
!in = tensor_view<4x4xi32, strides=[4,1]>
!out = tensor_view<12x4xi32, strides=[4,1]>
!in_tiles = partition_view<tile=(4x4), !in>
!out_tiles = partition_view<tile=(4x4), !out>
!square = tile<4x4xi32>

cuda_tile.module @m {
  entry @layout(%x: tile<ptr<i32>>, %out: tile<ptr<i32>>) {
    %c0 = constant <i32: 0> : tile<i32>
    %c1 = constant <i32: 1> : tile<i32>
    %c2 = constant <i32: 2> : tile<i32>
    %x_view = make_tensor_view %x, shape = [4, 4], strides = [4, 1] : !in
    %out_view = make_tensor_view %out, shape = [12, 4], strides = [4, 1] : !out
    %x_tiles = make_partition_view %x_view : !in_tiles
    %out_tiles = make_partition_view %out_view : !out_tiles
    %v, %read = load_view_tko weak %x_tiles[%c0, %c0] : !in_tiles, tile<i32> -> !square, token

    // fires: permute-dropped
    %transposed = permute %v [1, 0] : !square -> !square

    // fires: indices-swapped, constant-perturbed
    %corner = extract %v[%c0, %c1] : !square -> tile<2x2xi32>
    %top = extract %v[%c0, %c0] : !square -> tile<2x4xi32>
    %corners = cat %corner, %corner dim = 1 : tile<2x2xi32>, tile<2x2xi32> -> tile<2x4xi32>
    // fires: cat-operands-swapped
    %joined = cat %corners, %top dim = 0 : tile<2x4xi32>, tile<2x4xi32> -> !square

    // fires: reduce-axis-swapped
    %sums = reduce %v dim=1 identities=[0 : i32] : !square -> tile<4xi32>
      (%p: tile<i32>, %q: tile<i32>) {
        %sum = addi %p, %q : tile<i32>
        yield %sum : tile<i32>
      }
    %column = reshape %sums : tile<4xi32> -> tile<4x1xi32>
    // fires: broadcast-axis-swapped
    %spread = broadcast %column : tile<4x1xi32> -> !square

    %t0 = store_view_tko weak %transposed, %out_tiles[%c0, %c0] : !square, !out_tiles, tile<i32> -> token
    %t1 = store_view_tko weak %joined, %out_tiles[%c1, %c0] : !square, !out_tiles, tile<i32> -> token
    %t2 = store_view_tko weak %spread, %out_tiles[%c2, %c0] : !square, !out_tiles, tile<i32> -> token
    return
  }
}
