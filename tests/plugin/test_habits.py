"""What real suites do neither fails under the plugin, nor changes a verdict."""

BLIND = "run(np.ones(16), np.zeros(16))"


def test_tests_that_mock_or_leave_things_behind_pass_and_judge(project):
    (project.folder / "data").mkdir()
    project.tests(f'''
        import os, tempfile, time, unittest
        from unittest import mock

        def test_clock():
            with mock.patch("time.monotonic", side_effect=[1]):
                {BLIND}
                assert time.monotonic() == 1

        @pytest.fixture
        def no_random():
            with mock.patch("random.Random"):
                yield

        def test_random(no_random):
            {BLIND}

        class TestInstance:
            def test_is_new(self):
                assert not vars(self)
                self.out = {BLIND}

        class Case(unittest.TestCase):
            def setUp(self):
                self.x = np.random.rand(16)

            def test_it(self):
                with self.subTest():
                    run(self.x, np.zeros(16))

        def example():
            """
            >>> {BLIND}
            """

        def test_moves():
            os.chdir("data")
            {BLIND}

        def test_has_no_folder(request):
            with tempfile.TemporaryDirectory() as folder:
                os.chdir(folder)
            with tempfile.TemporaryDirectory() as folder:
                os.mkdir(os.path.join(folder, "inner"))
            os.chdir(request.config.rootpath)
    ''')
    run = project.mutate("store-dropped", options=["--doctest-modules", "--import-mode=importlib"])
    assert "7 passed" in run.text and not run.left_out()
    assert run.statuses() == {"survived"}


def test_what_only_a_rerun_does_is_no_timeout(project):
    project.tests("""
        OUT = np.zeros(16)

        def test_many():
            for _ in range(250):
                run(np.ones(16), OUT)

        def test_one_after_those():
            run(np.ones(16), OUT)
    """)
    assert project.mutate("store-dropped").statuses() == {"survived"}


def test_workers_have_the_flags_of_python(project):
    project.tests("""
        import warnings

        def test_double():
            run(np.ones(16), out := np.zeros(16))
            out.all() or warnings.warn('zeros')
    """)
    project.flags = ["-Werror::UserWarning"]
    assert project.mutate("store-dropped").statuses() == {"killed"}


def test_tests_to_which_pytest_gives_one_id_all_judge(project):
    (project.folder / "ci").mkdir()
    project.write("ci/pytest.ini", "[pytest]")
    project.tests("def test_op():\n    run(np.ones(16), out := np.zeros(16))\n    assert out.all()")
    project.write("test_more.py", "def test_op(): pass")
    run = project.mutate("store-dropped", options=["-cci/pytest.ini", "test_it.py", "test_more.py"])
    assert run.statuses() == {"killed"}


def test_a_result_that_a_control_left_in_the_process_kills_nothing(project):
    project.tests("""
        import functools

        def doubled():
            run(np.ones(16), out := np.zeros(16))
            return out.tolist()

        first = functools.cache(doubled)

        def test_is_deterministic():
            assert doubled() == first()
    """)
    assert project.mutate("store-dropped").statuses() == {"survived"}
