// The rotary embedding out = q cos + rotate_half(q) sin. Both halves of a row of cos or sin are the
// same, so only the first is read. Each block turns 8 rows of 16 pairs.
!matrix = tensor_view<?x?xf32, strides=[?,1]>
!tiles = partition_view<tile=(8x16), !matrix>
!patch = tile<8x16xf32>

cuda_tile.module @transformer {
  entry @rope61(%q: tile<ptr<f32>>, %cos: tile<ptr<f32>>, %sin: tile<ptr<f32>>,
                %out: tile<ptr<f32>>, %m: tile<i32>, %half: tile<i32>) {
    %row, %column, %bz = get_tile_block_id : tile<i32>
    %c2 = constant <i32: 2> : tile<i32>
    %d = muli %half, %c2 : tile<i32>
    %q_high = offset %q, %half : tile<ptr<f32>>, tile<i32> -> tile<ptr<f32>>
    %low_matrix = make_tensor_view %q, shape = [%m, %half], strides = [%d, 1] : tile<i32> -> !matrix
    %low_tiles = make_partition_view %low_matrix : !tiles
    %high_matrix = make_tensor_view %q_high, shape = [%m, %half], strides = [%d, 1]
        : tile<i32> -> !matrix
    %high_tiles = make_partition_view %high_matrix : !tiles
    %cos_matrix = make_tensor_view %cos, shape = [%m, %half], strides = [%d, 1]
        : tile<i32> -> !matrix
    %cos_tiles = make_partition_view %cos_matrix : !tiles
    %sin_matrix = make_tensor_view %sin, shape = [%m, %half], strides = [%d, 1]
        : tile<i32> -> !matrix
    %sin_tiles = make_partition_view %sin_matrix : !tiles
    %low, %t0 = load_view_tko weak %low_tiles[%row, %column] : !tiles, tile<i32> -> !patch, token
    %high, %t1 = load_view_tko weak %high_tiles[%row, %column] : !tiles, tile<i32> -> !patch, token
    %cosine, %t2 = load_view_tko weak %cos_tiles[%row, %column] : !tiles, tile<i32> -> !patch, token
    %sine, %t3 = load_view_tko weak %sin_tiles[%row, %column] : !tiles, tile<i32> -> !patch, token

    %low_cos = mulf %low, %cosine : !patch
    %high_sin = mulf %high, %sine : !patch
    %new_low = subf %low_cos, %high_sin : !patch
    %low_sin = mulf %low, %sine : !patch
    %new_high = fma %high, %cosine, %low_sin : !patch

    %out_high = offset %out, %half : tile<ptr<f32>>, tile<i32> -> tile<ptr<f32>>
    %out_low_matrix = make_tensor_view %out, shape = [%m, %half], strides = [%d, 1]
        : tile<i32> -> !matrix
    %out_low_tiles = make_partition_view %out_low_matrix : !tiles
    %out_high_matrix = make_tensor_view %out_high, shape = [%m, %half], strides = [%d, 1]
        : tile<i32> -> !matrix
    %out_high_tiles = make_partition_view %out_high_matrix : !tiles
    %t4 = store_view_tko weak %new_low, %out_low_tiles[%row, %column]
        : !patch, !tiles, tile<i32> -> token
    %t5 = store_view_tko weak %new_high, %out_high_tiles[%row, %column]
        : !patch, !tiles, tile<i32> -> token
    return
  }
}
