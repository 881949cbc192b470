import cuda.tile as ct


@ct.kernel
def scale(x, out, factor: float, TILE: ct.Constant[int]):
    tile = ct.load(x, (ct.bid(0),), (TILE,), padding_mode=ct.PaddingMode.ZERO)
    ct.store(out, (ct.bid(0),), factor * tile)
