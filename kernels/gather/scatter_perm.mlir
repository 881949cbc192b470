// out[perm[i]] = x[i] wherever perm[i] is in [0, n). The rest of out is left alone. A lane past the
// end of perm reads as -1, which the unsigned comparison refuses like any other negative place.
!vector = tensor_view<?xf32, strides=[1]>
!tiles = partition_view<tile=(64), !vector>
!words = tile<64xi32>
!flags = tile<64xi1>
!places = tile<64xptr<i32>>
!pointers = tile<64xptr<f32>>
!run = tile<64xf32>

cuda_tile.module @gather {
  entry @scatter_perm(%perm: tile<ptr<i32>>, %x: tile<ptr<f32>>, %out: tile<ptr<f32>>,
                      %lanes: tile<i32>, %n: tile<i32>) {
    %block, %by, %bz = get_tile_block_id : tile<i32>
    %width = constant <i32: 64> : tile<i32>
    %first = muli %block, %width : tile<i32>
    %first1 = reshape %first : tile<i32> -> tile<1xi32>
    %firsts = broadcast %first1 : tile<1xi32> -> !words
    %lane = iota : !words
    %index = addi %firsts, %lane : !words
    %lanes1 = reshape %lanes : tile<i32> -> tile<1xi32>
    %lane_count = broadcast %lanes1 : tile<1xi32> -> !words
    %live = cmpi less_than %index, %lane_count, signed : !words -> !flags
    %perm1 = reshape %perm : tile<ptr<i32>> -> tile<1xptr<i32>>
    %perm_base = broadcast %perm1 : tile<1xptr<i32>> -> !places
    %perm_at = offset %perm_base, %index : !places, !words -> !places
    %nowhere = constant <i32: -1> : !words
    %place, %t0 = load_ptr_tko weak %perm_at, %live, %nowhere
        : !places, !flags, !words -> !words, token
    %x_vector = make_tensor_view %x, shape = [%lanes], strides = [1] : tile<i32> -> !vector
    %x_tiles = make_partition_view %x_vector : !tiles
    %value, %t1 = load_view_tko weak %x_tiles[%block] : !tiles, tile<i32> -> !run, token

    %n1 = reshape %n : tile<i32> -> tile<1xi32>
    %ns = broadcast %n1 : tile<1xi32> -> !words
    %lands = cmpi less_than %place, %ns, unsigned : !words -> !flags
    %out1 = reshape %out : tile<ptr<f32>> -> tile<1xptr<f32>>
    %out_base = broadcast %out1 : tile<1xptr<f32>> -> !pointers
    %out_at = offset %out_base, %place : !pointers, !words -> !pointers
    %t2 = store_ptr_tko weak %out_at, %value, %lands : !pointers, !run, !flags -> token
    return
  }
}
