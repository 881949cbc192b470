// Row r of out is row ids[r] of x, read through a gather view and widened with zeros to gcols
// columns. A block takes 8 rows by 32 columns.
!id_vector = tensor_view<?xi32, strides=[1]>
!id_tiles = partition_view<tile=(8), padding_value = zero, !id_vector>
!matrix = tensor_view<?x?xf32, strides=[?,1]>
!gathered = gather_scatter_view<tile=(8x32), padding_value = zero, !matrix, sparse_dim=0>
!tiles = partition_view<tile=(8x32), !matrix>
!patch = tile<8x32xf32>

cuda_tile.module @view {
  entry @gather_pad(%ids: tile<ptr<i32>>, %x: tile<ptr<f32>>, %out: tile<ptr<f32>>,
                    %count: tile<i32>, %rows: tile<i32>, %cols: tile<i32>, %gcols: tile<i32>) {
    %band, %strip, %bz = get_tile_block_id : tile<i32>
    %ids_vector = make_tensor_view %ids, shape = [%count], strides = [1] : tile<i32> -> !id_vector
    %ids_tiles = make_partition_view %ids_vector : !id_tiles
    %chosen, %t0 = load_view_tko weak %ids_tiles[%band] : !id_tiles, tile<i32> -> tile<8xi32>, token

    %width = constant <i32: 32> : tile<i32>
    %column = muli %strip, %width : tile<i32>
    %x_matrix = make_tensor_view %x, shape = [%rows, %cols], strides = [%cols, 1] : tile<i32> -> !matrix
    %x_tiles = make_gather_scatter_view %x_matrix : !gathered
    %patch, %read = load_view_tko weak %x_tiles[%chosen, %column]
        : !gathered, tile<8xi32>, tile<i32> -> !patch, token

    %out_matrix = make_tensor_view %out, shape = [%count, %gcols], strides = [%gcols, 1]
        : tile<i32> -> !matrix
    %out_tiles = make_partition_view %out_matrix : !tiles
    %t1 = store_view_tko weak %patch, %out_tiles[%band, %strip] : !patch, !tiles, tile<i32> -> token
    return
  }
}
