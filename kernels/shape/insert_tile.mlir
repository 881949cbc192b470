// Takes the lower left quarter of each 16 by 8 tile and inserts it twice: where it came from, which
// gives the tile back, and at the upper right.
!sheets = tensor_view<?x128xf32, strides=[128,1]>
!pairs = tensor_view<?x256xf32, strides=[256,1]>
!tiles = partition_view<tile=(1x128), !sheets>
!pair_tiles = partition_view<tile=(1x256), !pairs>
!sheet = tile<16x8xf32>
!quarter = tile<8x4xf32>

cuda_tile.module @shape {
  entry @insert_tile(%x: tile<ptr<f32>>, %out: tile<ptr<f32>>, %blocks: tile<i32>) {
    %block, %by, %bz = get_tile_block_id : tile<i32>
    %c0 = constant <i32: 0> : tile<i32>
    %c1 = constant <i32: 1> : tile<i32>
    %x_sheets = make_tensor_view %x, shape = [%blocks, 128], strides = [128, 1]
        : tile<i32> -> !sheets
    %x_tiles = make_partition_view %x_sheets : !tiles
    %value, %t0 = load_view_tko weak %x_tiles[%block, %c0]
        : !tiles, tile<i32> -> tile<1x128xf32>, token
    %sheet = reshape %value : tile<1x128xf32> -> !sheet

    %corner = extract %sheet[%c1, %c0] : !sheet -> !quarter
    %restored = insert %corner, %sheet[%c1, %c0] : !quarter, !sheet
    %patched = insert %corner, %sheet[%c0, %c1] : !quarter, !sheet
    %both = cat %restored, %patched dim = 0 : !sheet, !sheet -> tile<32x8xf32>

    %result = reshape %both : tile<32x8xf32> -> tile<1x256xf32>
    %out_pairs = make_tensor_view %out, shape = [%blocks, 256], strides = [256, 1]
        : tile<i32> -> !pairs
    %out_tiles = make_partition_view %out_pairs : !pair_tiles
    %t1 = store_view_tko weak %result, %out_tiles[%block, %c0]
        : tile<1x256xf32>, !pair_tiles, tile<i32> -> token
    return
  }
}
