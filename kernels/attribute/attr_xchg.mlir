// Lane i exchanges x[i] with slot slots - 1 - i of out, and stores what it took at slots + i.
!vector = tensor_view<?xf32, strides=[1]>
!tiles = partition_view<tile=(128), !vector>
!run = tile<128xf32>
!words = tile<128xi32>
!flags = tile<128xi1>
!pointers = tile<128xptr<f32>>

cuda_tile.module @attribute {
  entry @attr_xchg(%x: tile<ptr<f32>>, %out: tile<ptr<f32>>, %slots: tile<i32>) {
    %block, %by, %bz = get_tile_block_id : tile<i32>
    %x_vector = make_tensor_view %x, shape = [%slots], strides = [1] : tile<i32> -> !vector
    %x_tiles = make_partition_view %x_vector : !tiles
    %value, %t0 = load_view_tko weak %x_tiles[%block] : !tiles, tile<i32> -> !run, token

    %width = constant <i32: 128> : tile<i32>
    %first = muli %block, %width : tile<i32>
    %first1 = reshape %first : tile<i32> -> tile<1xi32>
    %firsts = broadcast %first1 : tile<1xi32> -> !words
    %lane = iota : !words
    %index = addi %firsts, %lane : !words
    %slots1 = reshape %slots : tile<i32> -> tile<1xi32>
    %ends = broadcast %slots1 : tile<1xi32> -> !words
    %live = cmpi less_than %index, %ends, signed : !words -> !flags
    %ones = constant <i32: 1> : !words
    %last = subi %ends, %ones : !words
    %mirror = subi %last, %index : !words
    %out1 = reshape %out : tile<ptr<f32>> -> tile<1xptr<f32>>
    %out_base = broadcast %out1 : tile<1xptr<f32>> -> !pointers
    %out_at = offset %out_base, %mirror : !pointers, !words -> !pointers
    %taken, %exchanged = atomic_rmw_tko relaxed device %out_at, xchg, %value, %live
        : !pointers, !run, !flags -> !run, token

    %second = offset %out, %slots : tile<ptr<f32>>, tile<i32> -> tile<ptr<f32>>
    %second_vector = make_tensor_view %second, shape = [%slots], strides = [1] : tile<i32> -> !vector
    %second_tiles = make_partition_view %second_vector : !tiles
    %t1 = store_view_tko weak %taken, %second_tiles[%block] : !run, !tiles, tile<i32> -> token
    return
  }
}
