"""What the interpreter cannot run skips its test, wherever in the test it comes up."""


def test_the_test_is_skipped_even_if_the_error_does_not_reach_pytest(project):
    project.write(
        "test_import.py",
        """
        from tileref.launcher import UnsupportedError
        raise UnsupportedError("no ports at import")
        """,
    )
    project.tests("""
        import threading
        from tileref.launcher import UnsupportedError

        def refuse():
            raise UnsupportedError("no ports")

        def refuse_quietly():
            try:
                refuse()
            except BaseException:
                pass

        def in_a_thread():
            thread = threading.Thread(target=refuse_quietly)
            thread.start()
            thread.join()

        @pytest.fixture(scope="module", params=[refuse, in_a_thread])
        def shared(request):
            request.param()

        @pytest.mark.parametrize("user", [1, 2])
        def test_fixture(shared, user):
            assert False

        @pytest.mark.parametrize("action", [refuse, in_a_thread])
        def test_body(action):
            action()

        @pytest.mark.xfail(strict=True)
        def test_wrapped():
            try:
                refuse()
            except BaseException as error:
                raise RuntimeError from error

        def test_after_them():
            out = np.zeros(4, "f")
            run(np.ones(4, "f"), out)
            assert (out == 2).all()
    """)
    run = project.mutate("store-dropped", options=["-rs"])
    assert run.code == 0 and "1 passed, 8 skipped" in run.text
    causes = run.left_out()
    assert causes.pop("test_import.py") == "no ports at import"
    assert list(causes.values()) == ["no ports"] * 7


def test_a_launch_past_the_limit_on_work_skips_its_test(project):
    project.tests("""
        @ct.kernel
        def spin(out, first: int, others: int):
            total = ct.zeros((4096,), ct.int32)
            for _ in range(first if ct.bid(0) < 2 else others):
                total += 1
            ct.store(out, (ct.bid(0),), ct.max(total, 0, keepdims=True))

        def launch(blocks, first, others):
            out = np.zeros(blocks, "i")
            ct.launch(0, (blocks,), spin, (out, first, others))
            assert out[0] == first

        def test_many_blocks():
            launch(1000, 100, 100)

        def test_only_the_first_blocks_are_heavy():
            launch(1000, 1000, 0)
    """)
    run = project.mutate("store-dropped", options=["--tileref-work-limit=1e8"])
    assert run.code == 0 and "1 passed, 1 skipped" in run.text and run.statuses() == {"killed"}
    cause = (
        "a launch of spin is past the interpreter's limit of 100000000 lanes of work; "
        "--tileref-work-limit=0 lifts it"
    )
    names = ["test_it.py::test_many_blocks", "spin"]
    assert run.left_out() == dict.fromkeys(names, cause)
    lifted = project.pytest("--tileref-interpret", "--tileref-work-limit=0", "-k", "many")
    assert "1 passed" in lifted.text


def test_a_kernel_that_the_interpreter_cannot_hold_skips_its_test(project):
    project.tests("""
        @ct.kernel
        def vast(x):
            tile = ct.load(x, (0,), (1 << 24,))
            ct.store(x, (0,), tile * tile + tile)

        def test_vast():
            ct.launch(0, (1,), vast, (np.zeros(4),))
    """)
    run = project.mutate()
    assert run.code == 1 and "1 skipped" in run.text
    assert run.left_out()["vast"].startswith("the interpreter cannot run vast: ")
