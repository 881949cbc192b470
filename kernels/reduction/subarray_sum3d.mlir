// out[0] += the wrapping sum of a box of planes d0 to d1, rows r0 to r1 and columns c0 to c1, all
// ends included. The view is that box alone, and each block adds one tile. out must start at 0.
!volume = tensor_view<?x?x?xi32, strides=[?,?,1]>
!tiles = partition_view<tile=(2x8x16), padding_value = zero, !volume>
!brick = tile<2x8x16xi32>

cuda_tile.module @reduction {
  entry @subarray_sum3d(%x: tile<ptr<i32>>, %out: tile<ptr<i32>>, %rows: tile<i32>,
                        %cols: tile<i32>, %d0: tile<i32>, %d1: tile<i32>, %r0: tile<i32>,
                        %r1: tile<i32>, %c0: tile<i32>, %c1: tile<i32>) {
    %slab, %band, %strip = get_tile_block_id : tile<i32>
    %one = constant <i32: 1> : tile<i32>
    %last_plane = subi %d1, %d0 : tile<i32>
    %last_row = subi %r1, %r0 : tile<i32>
    %last_column = subi %c1, %c0 : tile<i32>
    %depth = addi %last_plane, %one : tile<i32>
    %height = addi %last_row, %one : tile<i32>
    %width = addi %last_column, %one : tile<i32>
    %area = muli %rows, %cols : tile<i32>
    %plane_start = muli %d0, %area : tile<i32>
    %row_start = muli %r0, %cols : tile<i32>
    %edge = addi %plane_start, %row_start : tile<i32>
    %corner = addi %edge, %c0 : tile<i32>
    %box = offset %x, %corner : tile<ptr<i32>>, tile<i32> -> tile<ptr<i32>>
    %box_volume = make_tensor_view %box, shape = [%depth, %height, %width],
        strides = [%area, %cols, 1] : tile<i32> -> !volume
    %box_tiles = make_partition_view %box_volume : !tiles

    %value, %t0 = load_view_tko weak %box_tiles[%slab, %band, %strip]
        : !tiles, tile<i32> -> !brick, token
    %lanes = reshape %value : !brick -> tile<256xi32>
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
