// Prints the place of the first maximum of x, found in five ways.
!floats = tile<8xf32>
!ints = tile<8xi32>
!mask = tile<8xi1>
!vector = tensor_view<8xf32, strides=[1]>
!whole = partition_view<tile=(8), !vector>

cuda_tile.module @m {
  entry @ties(%x: tile<ptr<f32>>) {
    %c0 = constant <i32: 0> : tile<i32>
    %c1 = constant <i32: 1> : tile<i32>
    %c8 = constant <i32: 8> : tile<i32>
    %vector = make_tensor_view %x, shape = [8], strides = [1] : !vector
    %whole = make_partition_view %vector : !whole
    %values, %read = load_view_tko weak %whole[%c0] : !whole, tile<i32> -> !floats, token
    %lane = iota : !ints

    // fires: tie-break-changed
    %top, %by_order = reduce %values, %lane dim=0 identities=[0xFF800000 : f32, 8 : i32]
        : !floats, !ints -> tile<f32>, tile<i32>
      (%a: tile<f32>, %b: tile<f32>, %i: tile<i32>, %j: tile<i32>) {
        %is_more = cmpf greater_than ordered %a, %b : tile<f32> -> tile<i1>
        %is_same = cmpf equal ordered %a, %b : tile<f32> -> tile<i1>
        %is_lower = cmpi less_than %i, %j, signed : tile<i32> -> tile<i1>
        %wins_tie = andi %is_same, %is_lower : tile<i1>
        %wins = ori %is_more, %wins_tie : tile<i1>
        %value = select %wins, %a, %b : tile<i1>, tile<f32>
        %place = select %wins, %i, %j : tile<i1>, tile<i32>
        yield %value, %place : tile<f32>, tile<i32>
      }

    // fires: tie-break-changed
    %peak, %by_minimum = reduce %values, %lane dim=0 identities=[0xFF800000 : f32, 8 : i32]
        : !floats, !ints -> tile<f32>, tile<i32>
      (%a: tile<f32>, %b: tile<f32>, %i: tile<i32>, %j: tile<i32>) {
        %is_more = cmpf greater_than ordered %a, %b : tile<f32> -> tile<i1>
        %is_same = cmpf equal ordered %a, %b : tile<f32> -> tile<i1>
        %value = maxf %a, %b : tile<f32>
        %lower = mini %i, %j signed : tile<i32>
        %better = select %is_more, %i, %j : tile<i1>, tile<i32>
        %place = select %is_same, %lower, %better : tile<i1>, tile<i32>
        yield %value, %place : tile<f32>, tile<i32>
      }

    // fires: tie-break-changed
    %tops, %so_far = scan %values, %lane dim=0 reverse=false identities=[0xFF800000 : f32, 0 : i32]
        : !floats, !ints -> !floats, !ints
      (%a: tile<f32>, %b: tile<f32>, %i: tile<i32>, %j: tile<i32>) {
        %stays = cmpf greater_than_or_equal ordered %a, %b : tile<f32> -> tile<i1>
        %value = select %stays, %a, %b : tile<i1>, tile<f32>
        %place = select %stays, %i, %j : tile<i1>, tile<i32>
        yield %value, %place : tile<f32>, tile<i32>
      }

    %most = reduce %values dim=0 identities=[0xFF800000 : f32] : !floats -> tile<f32>
      (%a: tile<f32>, %b: tile<f32>) {
        %value = maxf %a, %b : tile<f32>
        yield %value : tile<f32>
      }
    %most_1 = reshape %most : tile<f32> -> tile<1xf32>
    %mosts = broadcast %most_1 : tile<1xf32> -> !floats
    %is_best = cmpf equal ordered %values, %mosts : !floats -> !mask
    %nowhere = constant <i32: 8> : !ints
    %places = select %is_best, %lane, %nowhere : !mask, !ints
    // fires: tie-break-changed
    %by_mask = reduce %places dim=0 identities=[0x7FFFFFFF : i32] : !ints -> tile<i32>
      (%i: tile<i32>, %j: tile<i32>) {
        %place = mini %i, %j signed : tile<i32>
        yield %place : tile<i32>
      }

    %lowest = constant <f32: 0xFF800000> : tile<f32>
    %last, %by_loop = for %i in (%c0 to %c8, step %c1) : tile<i32>
        iter_values(%best = %lowest, %where = %c0) -> (tile<f32>, tile<i32>) {
      %at = offset %x, %i : tile<ptr<f32>>, tile<i32> -> tile<ptr<f32>>
      %value, %loaded = load_ptr_tko weak %at : tile<ptr<f32>> -> tile<f32>, token
      // fires: tie-break-changed
      %is_better = cmpf greater_than ordered %value, %best : tile<f32> -> tile<i1>
      %next_best = maxf %value, %best : tile<f32>
      %next_where = select %is_better, %i, %where : tile<i1>, tile<i32>
      continue %next_best, %next_where : tile<f32>, tile<i32>
    }
    %printed = print_tko "%d %d %d %d %d\n", %by_order, %by_minimum, %so_far, %by_mask, %by_loop
        : tile<i32>, tile<i32>, !ints, tile<i32>, tile<i32> -> token
    return
  }
}
