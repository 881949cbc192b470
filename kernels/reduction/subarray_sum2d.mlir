// out[0] += the wrapping sum of rows r0 to r1 and columns c0 to c1, both ends included. The view is
// that rectangle alone, and each block adds one tile of it. out must start at 0.
!matrix = tensor_view<?x?xi32, strides=[?,1]>
!tiles = partition_view<tile=(8x32), padding_value = zero, !matrix>
!patch = tile<8x32xi32>

cuda_tile.module @reduction {
  entry @subarray_sum2d(%x: tile<ptr<i32>>, %out: tile<ptr<i32>>, %cols: tile<i32>, %r0: tile<i32>,
                        %r1: tile<i32>, %c0: tile<i32>, %c1: tile<i32>) {
    %band, %strip, %bz = get_tile_block_id : tile<i32>
    %one = constant <i32: 1> : tile<i32>
    %last_row = subi %r1, %r0 : tile<i32>
    %last_column = subi %c1, %c0 : tile<i32>
    %height = addi %last_row, %one : tile<i32>
    %width = addi %last_column, %one : tile<i32>
    %row_start = muli %r0, %cols : tile<i32>
    %corner = addi %row_start, %c0 : tile<i32>
    %box = offset %x, %corner : tile<ptr<i32>>, tile<i32> -> tile<ptr<i32>>
    %box_matrix = make_tensor_view %box, shape = [%height, %width], strides = [%cols, 1]
        : tile<i32> -> !matrix
    %box_tiles = make_partition_view %box_matrix : !tiles

    %value, %t0 = load_view_tko weak %box_tiles[%band, %strip] : !tiles, tile<i32> -> !patch, token
    %lanes = reshape %value : !patch -> tile<256xi32>
    %sum = reduce %lanes dim=0 identities=[0 : i32] : tile<256xi32> -> tile<i32>
      (%p: tile<i32>, %q: tile<i32>) {
        %r = addi %p, %q : tile<i32>
        yield %r : tile<i32>
      }
    %old, %t1 = atomic_rmw_tko relaxed device %out, add, %sum
        : tile<ptr<i32>>, tile<i32> -> tile<i32>, token
    return
  }
}
