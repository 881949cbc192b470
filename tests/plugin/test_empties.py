"""NumPy's empty arrays. with_torch/ has PyTorch's."""


def test_empty_arrays_are_filled_and_numpy_notices_nothing_else(project):
    project.write(
        "conftest.py",
        """
        from numpy import empty_like as original
        from tileref import empties

        empties.install()
        """,
    )
    project.tests("""
        import pickle, ml_dtypes
        from conftest import empties, original

        FLOATS = "float16 >f8 complex64 bfloat16 float8_e4m3fn float8_e5m2 float8_e8m0fnu".split()

        @pytest.fixture(autouse=True)
        def poison():
            empties.use_poison(True)

        @pytest.mark.filterwarnings("error")
        @pytest.mark.parametrize("dtype", [*FLOATS, "int8", "uint64", "bool"])
        def test_type(dtype):
            for array in np.empty((2, 3), dtype), np.empty_like(np.ones(5, dtype)):
                poison = array != array if dtype in FLOATS else array == np.array(91).astype(dtype)
                assert poison.all()
            empties.use_poison(False)
            assert not any(np.empty(shape=3, dtype=dtype).tobytes())

        def test_records():
            records = np.empty(2, [("x", "f4", 2), ("n", "i2"), ("name", "U2")])
            assert np.isnan(records["x"]).all() and records["n"].tolist() == [91, 91]

        def test_other_types_are_left_alone():
            assert np.empty(2, object).tolist() == [None, None]
            assert np.empty(2, "M8[s]").shape == np.empty(2, "U3").shape == (2,)

        def test_subclasses():
            masked = np.empty_like(np.ma.array([1.0, 2.0], mask=[True, False]))
            assert masked.mask.tolist() == [True, False] and np.isnan(masked.data).all()

        @pytest.mark.parametrize("key", [original, np.empty_like])
        def test_a_duck_array_finds_its_function(key):
            class Duck:
                def __array_function__(self, function, types, arguments, options):
                    return {key: "like", np.empty: "empty"}[function]

            assert np.empty_like(Duck()) == "like" and np.empty(3, like=Duck()) == "empty"

        def test_pickle():
            assert pickle.loads(pickle.dumps(np.empty)) is np.empty

        def test_numpys_own_uses():
            assert np.pad(np.ones(1), 1).tolist() == [0, 1, 0]
            assert np.gradient([1, 2, 4]).tolist() == [1, 1.5, 2]
            assert np.random.default_rng(0).random(3).max() < 1
    """)
    assert "17 passed" in project.pytest().text


def test_an_exact_test_of_bfloat16_kills_a_dropped_store(project):
    project.tests("""
        from ml_dtypes import bfloat16

        def test_it():
            x = np.arange(1, 41).astype(bfloat16)
            expected = (2 * np.arange(1, 41)).astype(bfloat16)
            out = np.empty_like(x)
            run(x, out)
            assert (out == expected).all()
    """)
    assert project.mutate("store-dropped").only("store-dropped")["status"] == "killed"
