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
