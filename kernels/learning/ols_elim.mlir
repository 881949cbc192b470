// One Gauss-Jordan step, in place: row k is divided by its pivot, and every other row loses its
// multiple of the result. One block holds the whole matrix, so every load comes before the store.
!matrix = tensor_view<?x?xf64, strides=[?,1]>
!whole = partition_view<tile=(16x16), !matrix>
!columns = partition_view<tile=(16x1), !matrix>
!rows = partition_view<tile=(1x16), !matrix>
!square = tile<16x16xf64>

cuda_tile.module @learning {
  entry @ols_elim(%a: tile<ptr<f64>>, %step: tile<ptr<i32>>, %f: tile<i32>, %w: tile<i32>) {
    %c0 = constant <i32: 0> : tile<i32>
    %k, %t0 = load_ptr_tko weak %step : tile<ptr<i32>> -> tile<i32>, token
    %a_matrix = make_tensor_view %a, shape = [%f, %w], strides = [%w, 1] : tile<i32> -> !matrix
    %a_tiles = make_partition_view %a_matrix : !whole
    %a_columns = make_partition_view %a_matrix : !columns
    %a_rows = make_partition_view %a_matrix : !rows
    %old, %read_all = load_view_tko weak %a_tiles[%c0, %c0] : !whole, tile<i32> -> !square, token
    %column, %read_column = load_view_tko weak %a_columns[%c0, %k]
        : !columns, tile<i32> -> tile<16x1xf64>, token
    %row, %read_row = load_view_tko weak %a_rows[%k, %c0]
        : !rows, tile<i32> -> tile<1x16xf64>, token
    %pivot = extract %row[%c0, %k] : tile<1x16xf64> -> tile<1x1xf64>

    %pivots = broadcast %pivot : tile<1x1xf64> -> tile<1x16xf64>
    %unit = divf %row, %pivots : tile<1x16xf64>
    %units = broadcast %unit : tile<1x16xf64> -> !square
    %factors = broadcast %column : tile<16x1xf64> -> !square
    %multiple = mulf %factors, %units : !square
    %reduced = subf %old, %multiple : !square

    %lane = iota : tile<16xi32>
    %lane1 = reshape %lane : tile<16xi32> -> tile<16x1xi32>
    %lanes = broadcast %lane1 : tile<16x1xi32> -> tile<16x16xi32>
    %k1 = reshape %k : tile<i32> -> tile<1x1xi32>
    %ks = broadcast %k1 : tile<1x1xi32> -> tile<16x16xi32>
    %is_pivot_row = cmpi equal %lanes, %ks, signed : tile<16x16xi32> -> tile<16x16xi1>
    %new = select %is_pivot_row, %units, %reduced : tile<16x16xi1>, !square
    %read = join_tokens %read_all, %read_column, %read_row : token
    %t1 = store_view_tko weak %new, %a_tiles[%c0, %c0] token = %read
        : !square, !whole, tile<i32> -> token
    return
  }
}
