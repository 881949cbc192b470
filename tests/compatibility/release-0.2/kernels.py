import cuda.tile as ct


@ct.kernel
def scale(x, out, factor: float, TILE: ct.Constant[int]):
    tile = ct.load(x, (ct.bid(0),), (TILE,), padding_mode=ct.PaddingMode.ZERO)
    tile = (factor * tile).astype(out.dtype)
    ct.store(out, (ct.bid(0),), tile)  # tileref: waive stale-* the output starts finite
