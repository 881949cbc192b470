// Row i of out is row ids[i] of the table, or all miss if there is no such row. One unsigned
// comparison refuses both a negative id and one too large. Only the gather is masked by it.
!vector = tensor_view<?xi32, strides=[1]>
!matrix = tensor_view<?x?xf32, strides=[?,1]>
!id_tiles = partition_view<tile=(8), !vector>
!out_tiles = partition_view<tile=(8x32), !matrix>
!down = tile<8xi32>
!across = tile<32xi32>
!words = tile<8x32xi32>
!flags = tile<8x32xi1>
!pointers = tile<8x32xptr<f32>>
!patch = tile<8x32xf32>

cuda_tile.module @gather {
  entry @token_embed(%ids: tile<ptr<i32>>, %table: tile<ptr<f32>>, %out: tile<ptr<f32>>,
                     %n: tile<i32>, %rows: tile<i32>, %dim: tile<i32>, %miss: tile<f32>) {
    %band, %strip, %bz = get_tile_block_id : tile<i32>
    %ids_vector = make_tensor_view %ids, shape = [%n], strides = [1] : tile<i32> -> !vector
    %ids_tiles = make_partition_view %ids_vector : !id_tiles
    %id, %t0 = load_view_tko weak %ids_tiles[%band] : !id_tiles, tile<i32> -> !down, token
    %id_column = reshape %id : !down -> tile<8x1xi32>
    %wanted = broadcast %id_column : tile<8x1xi32> -> !words
    %width = constant <i32: 32> : tile<i32>
    %first = muli %strip, %width : tile<i32>
    %first1 = reshape %first : tile<i32> -> tile<1xi32>
    %firsts = broadcast %first1 : tile<1xi32> -> !across
    %lane = iota : !across
    %column = addi %firsts, %lane : !across
    %column_row = reshape %column : !across -> tile<1x32xi32>
    %columns = broadcast %column_row : tile<1x32xi32> -> !words

    %rows1 = reshape %rows : tile<i32> -> tile<1x1xi32>
    %row_count = broadcast %rows1 : tile<1x1xi32> -> !words
    %dim1 = reshape %dim : tile<i32> -> tile<1x1xi32>
    %dims = broadcast %dim1 : tile<1x1xi32> -> !words
    %is_known = cmpi less_than %wanted, %row_count, unsigned : !words -> !flags
    %is_inside = cmpi less_than %columns, %dims, signed : !words -> !flags
    %live = andi %is_known, %is_inside : !flags
    %row_start = muli %wanted, %dims : !words
    %index = addi %row_start, %columns : !words
    %table1 = reshape %table : tile<ptr<f32>> -> tile<1x1xptr<f32>>
    %table_base = broadcast %table1 : tile<1x1xptr<f32>> -> !pointers
    %table_at = offset %table_base, %index : !pointers, !words -> !pointers
    %miss1 = reshape %miss : tile<f32> -> tile<1x1xf32>
    %misses = broadcast %miss1 : tile<1x1xf32> -> !patch
    %embedding, %t1 = load_ptr_tko weak %table_at, %live, %misses
        : !pointers, !flags, !patch -> !patch, token

    %out_matrix = make_tensor_view %out, shape = [%n, %dim], strides = [%dim, 1]
        : tile<i32> -> !matrix
    %out_tiles = make_partition_view %out_matrix : !out_tiles
    %t2 = store_view_tko weak %embedding, %out_tiles[%band, %strip]
        : !patch, !out_tiles, tile<i32> -> token
    return
  }
}
