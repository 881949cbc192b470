// Prints the sum and the maximum of at most 128 values, and fills three segments with the values,
// the sum and the maximum.
!vector = tensor_view<?xi32, strides=[1]>
!tiles = partition_view<tile=(128), padding_value = zero, !vector>
!run = tile<128xi32>
!flags = tile<128xi1>
!row = tile<1x128xi32>
!results = tensor_view<3x?xi32, strides=[?,1]>
!segments = partition_view<tile=(1x128), !results>

cuda_tile.module @control {
  entry @print_tile(%x: tile<ptr<i32>>, %out: tile<ptr<i32>>, %n: tile<i32>) {
    %x_vector = make_tensor_view %x, shape = [%n], strides = [1] : tile<i32> -> !vector
    %x_tiles = make_partition_view %x_vector : !tiles
    %c0 = constant <i32: 0> : tile<i32>
    %value, %t0 = load_view_tko weak %x_tiles[%c0] : !tiles, tile<i32> -> !run, token
    %sum = reduce %value dim=0 identities=[0 : i32] : !run -> tile<i32>
      (%p: tile<i32>, %q: tile<i32>) {
        %r = addi %p, %q : tile<i32>
        yield %r : tile<i32>
      }

    %lane = iota : !run
    %n1 = reshape %n : tile<i32> -> tile<1xi32>
    %ends = broadcast %n1 : tile<1xi32> -> !run
    %live = cmpi less_than %lane, %ends, signed : !run -> !flags
    %lowest = constant <i32: -2147483648> : !run
    %candidates = select %live, %value, %lowest : !flags, !run
    %largest = reduce %candidates dim=0 identities=[-2147483648 : i32] : !run -> tile<i32>
      (%p: tile<i32>, %q: tile<i32>) {
        %r = maxi %p, %q signed : tile<i32>
        yield %r : tile<i32>
      }
    %printed = print_tko "sum=%d max=%d\n", %sum, %largest : tile<i32>, tile<i32> -> token

    %out_matrix = make_tensor_view %out, shape = [3, %n], strides = [%n, 1] : tile<i32> -> !results
    %out_tiles = make_partition_view %out_matrix : !segments
    %value_row = reshape %value : !run -> !row
    %t1 = store_view_tko weak %value_row, %out_tiles[%c0, %c0] : !row, !segments, tile<i32> -> token
    %sum1 = reshape %sum : tile<i32> -> tile<1x1xi32>
    %sums = broadcast %sum1 : tile<1x1xi32> -> !row
    %c1 = constant <i32: 1> : tile<i32>
    %t2 = store_view_tko weak %sums, %out_tiles[%c1, %c0] : !row, !segments, tile<i32> -> token
    %largest1 = reshape %largest : tile<i32> -> tile<1x1xi32>
    %maxima = broadcast %largest1 : tile<1x1xi32> -> !row
    %c2 = constant <i32: 2> : tile<i32>
    %t3 = store_view_tko weak %maxima, %out_tiles[%c2, %c0] : !row, !segments, tile<i32> -> token
    return
  }
}
