// One round of Floyd-Warshall, in place: dist[i, j] = min(dist[i, j], dist[i, k] + dist[k, j]). One
// block holds the whole matrix, of at most 32 vertices, so every load comes before the store.
!matrix = tensor_view<?x?xf32, strides=[?,1]>
!column = tensor_view<?xf32, strides=[?]>
!row = tensor_view<?xf32, strides=[1]>
!whole = partition_view<tile=(32x32), !matrix>
!down = partition_view<tile=(32), !column>
!across = partition_view<tile=(32), !row>
!square = tile<32x32xf32>

cuda_tile.module @matrix {
  entry @apsp_step(%dist: tile<ptr<f32>>, %round: tile<ptr<i32>>, %n: tile<i32>) {
    %c0 = constant <i32: 0> : tile<i32>
    %k, %t0 = load_ptr_tko weak %round : tile<ptr<i32>> -> tile<i32>, token
    %dist_matrix = make_tensor_view %dist, shape = [%n, %n], strides = [%n, 1]
        : tile<i32> -> !matrix
    %dist_tiles = make_partition_view %dist_matrix : !whole
    %direct, %read_all = load_view_tko weak %dist_tiles[%c0, %c0]
        : !whole, tile<i32> -> !square, token

    %column = offset %dist, %k : tile<ptr<f32>>, tile<i32> -> tile<ptr<f32>>
    %column_vector = make_tensor_view %column, shape = [%n], strides = [%n] : tile<i32> -> !column
    %column_tiles = make_partition_view %column_vector : !down
    %to_k, %read_column = load_view_tko weak %column_tiles[%c0]
        : !down, tile<i32> -> tile<32xf32>, token

    %start = muli %k, %n : tile<i32>
    %row = offset %dist, %start : tile<ptr<f32>>, tile<i32> -> tile<ptr<f32>>
    %row_vector = make_tensor_view %row, shape = [%n], strides = [1] : tile<i32> -> !row
    %row_tiles = make_partition_view %row_vector : !across
    %from_k, %read_row = load_view_tko weak %row_tiles[%c0]
        : !across, tile<i32> -> tile<32xf32>, token

    %to_k1 = reshape %to_k : tile<32xf32> -> tile<32x1xf32>
    %first_leg = broadcast %to_k1 : tile<32x1xf32> -> !square
    %from_k1 = reshape %from_k : tile<32xf32> -> tile<1x32xf32>
    %second_leg = broadcast %from_k1 : tile<1x32xf32> -> !square
    %detour = addf %first_leg, %second_leg : !square
    %shorter = minf %direct, %detour : !square
    %read = join_tokens %read_all, %read_column, %read_row : token
    %t1 = store_view_tko weak %shorter, %dist_tiles[%c0, %c0] token = %read
        : !square, !whole, tile<i32> -> token
    return
  }
}
