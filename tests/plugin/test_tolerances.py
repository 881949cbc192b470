"""The tolerances that reports quote from the tests."""

TESTS = """
LIMITS = {"f": 1e-3, "e": 0.25}

def both(dtype="f"):
    x = np.ones(16, dtype)
    out = np.zeros_like(x)
    run(x, out)
    return out, 2 * x

def check(got, want, atol=0.5):
    assert np.allclose(got, want, 1e-4, atol)

@pytest.mark.parametrize("dtype", "fe")
def test_variables(dtype):
    atol = LIMITS[dtype] * 2
    if dtype == "f":
        np.testing.assert_allclose(*both(dtype), rtol=0, atol=atol)
    else:
        check(*both(dtype), atol=atol)

def test_helper():
    check(*both())

def test_changed_later():
    atol = 1e-2
    np.testing.assert_allclose(*both(), atol=atol, rtol=float("0.5"))
    atol = 1e-6

class TestClass:
    def test_default(self):
        np.testing.assert_allclose(*both())

def test_exact():
    got, want = both()
    assert (got == want).all()
"""


def test_a_tolerance_has_the_value_that_its_test_gave_it_or_none(project):
    project.tests(TESTS)
    [case] = project.mutate("store-dropped").report["cases"]
    stated = {
        test["name"].removeprefix("test_it.py::"): [
            (each["location"]["file"], each["location"]["line"], each["text"])
            for each in test.get("tolerances", [])
        ]
        for test in case["inputs"]
    }
    assert stated == {
        "test_variables[f]": [("test_it.py", 19, "rtol=0, atol=0.002")],
        "test_variables[e]": [("test_it.py", 21, "atol=0.5")],
        "test_helper": [("test_it.py", 13, "rtol=0.0001, atol=atol")],
        "test_changed_later": [("test_it.py", 28, "atol=atol, rtol=float('0.5')")],
        "TestClass::test_default": [("test_it.py", 33, "the default of assert_allclose")],
        "test_exact": [],
    }
