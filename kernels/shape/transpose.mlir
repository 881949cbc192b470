// out = the transpose of x. No lane moves within a tile: the store's view has x's shape, and the
// strides of a column-major matrix.
!by_rows = tensor_view<?x?xf16, strides=[?,1]>
!by_columns = tensor_view<?x?xf16, strides=[1,?]>
!x_tiles = partition_view<tile=(16x32), !by_rows>
!out_tiles = partition_view<tile=(16x32), !by_columns>

cuda_tile.module @shape {
  entry @transpose(%x: tile<ptr<f16>>, %out: tile<ptr<f16>>, %rows: tile<i32>, %cols: tile<i32>) {
    %band, %strip, %bz = get_tile_block_id : tile<i32>
    %x_by_rows = make_tensor_view %x, shape = [%rows, %cols], strides = [%cols, 1]
        : tile<i32> -> !by_rows
    %x_tiles = make_partition_view %x_by_rows : !x_tiles
    %out_by_columns = make_tensor_view %out, shape = [%rows, %cols], strides = [1, %rows]
        : tile<i32> -> !by_columns
    %out_tiles = make_partition_view %out_by_columns : !out_tiles
    %value, %t0 = load_view_tko weak %x_tiles[%band, %strip]
        : !x_tiles, tile<i32> -> tile<16x32xf16>, token
    %t1 = store_view_tko weak %value, %out_tiles[%band, %strip]
        : tile<16x32xf16>, !out_tiles, tile<i32> -> token
    return
  }
}
